import type { Logger } from 'pino';
import { analyse, type Analysis, type Settings } from '@/lib/analysis/report/analysis';
import { UserError } from '@/lib/base/errors';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { InputState } from '@/lib/model/snapshot/input-state';
import { isTrouble } from '@/lib/model/snapshot/snapshot';
import { emptyTimeline, record, type Timeline } from '@/lib/questions/changes/timeline';
import type { Source } from '@/lib/sources/source';

/** The one watch on a cluster, which all viewers share. */
export interface ClusterState {
  readonly id: string;
  analysis(): Analysis;
  timeline(): Timeline;
}

interface StateOptions {
  readonly settings: Settings;
  readonly onChange: () => void;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/** Viewers are answered first. The timeline then finds most of its work already done. */
const RECORD_DELAY_MS = 150;

function statesOf(capture?: Capture): { resource: string; state: InputState; message?: string }[] {
  const { inputs = [], traffic } = capture ?? {};
  return [...inputs, ...(traffic ? [{ resource: '/metrics', ...traffic }] : [])];
}

function logInputChanges(log: Logger, before: Capture | undefined, after: Capture): void {
  for (const { resource, state, message } of statesOf(after)) {
    const earlier =
      statesOf(before).find((input) => input.resource === resource)?.state ?? 'loading';
    if (state === earlier) continue;
    if (isTrouble(state)) log.warn({ input: resource, state, cause: message }, 'input failed');
    else if (isTrouble(earlier)) log.info({ input: resource, state }, 'input recovered');
  }
}

export function createClusterState(
  source: Source,
  { settings, onChange, log, signal }: StateOptions,
): ClusterState {
  let capture: Capture | undefined;
  let current: Analysis | undefined;
  let recorded: Analysis | undefined;
  let timeline = emptyTimeline(new Date());
  let recording: NodeJS.Timeout | undefined;

  function analysis(): Analysis {
    if (!capture) throw new UserError('The cluster has not been read yet.', 'unavailable');
    if (current?.capture !== capture) current = analyse(capture, settings, current);
    return current;
  }

  function catchUp(): Timeline {
    clearTimeout(recording);
    recording = undefined;
    const [before, after] = [recorded, analysis()];
    recorded = after;
    if (before && before !== after) timeline = record(timeline, { before, after }, new Date());
    return timeline;
  }

  function recordSoon(): void {
    recording ??= setTimeout(() => {
      try {
        catchUp();
      } catch (error) {
        log.error({ err: error }, 'a change could not be recorded');
      }
    }, RECORD_DELAY_MS).unref();
  }

  source.watch((next) => {
    logInputChanges(log, capture, next);
    capture = next;
    onChange();
    recordSoon();
  }, signal);

  return { id: source.id, analysis, timeline: catchUp };
}
