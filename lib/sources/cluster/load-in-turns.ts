// A fleet that loaded all at once would hold every page of every list in memory together, and leave
// no time for requests.
import type { Capture } from '@/lib/model/snapshot/capture';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import type { Source } from '@/lib/sources/source';
import { unreadCapture } from './input-state';

const AT_A_TIME = 3;

/** A cluster that has told nothing new for this long lets the next one start. */
const PATIENCE_MS = 2000;

/** Resolves when the cluster has loaded or failed, or is taking its time. */
function start(
  source: Source,
  onCapture: (capture: Capture) => void,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    const patience = setTimeout(resolve, PATIENCE_MS).unref();
    source.watch((capture) => {
      onCapture(capture);
      const isLoading = capture.inputs.some(
        ({ resource, state }) => state === 'loading' && REQUIRED_INPUTS.includes(resource),
      );
      if (isLoading) patience.refresh();
      else resolve();
    }, signal);
  });
}

/** The same sources, of which only a few load at a time. The others show as loading meanwhile. */
export function loadInTurns(sources: readonly Source[]): Source[] {
  const lanes: Promise<void>[] = [];
  return sources.map((source, index) => ({
    ...source,
    watch(onCapture, signal) {
      const begin = (): Promise<void> => start(source, onCapture, signal);
      const ahead = lanes[index % AT_A_TIME];
      if (ahead) onCapture(unreadCapture(source.id, { state: 'loading' }));
      lanes[index % AT_A_TIME] = ahead ? ahead.then(begin) : begin();
    },
  }));
}
