import { visibilityOf } from '@/lib/analysis/calls/visibility';
import { REQUIRED_INPUTS, type Input } from '@/lib/model/snapshot/inputs';
import { isWhole, type Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Comparison } from '@/lib/questions/diff/compare';
import { coverageChanges } from '@/lib/questions/diff/coverage-changes';
import { effectsOf } from '@/lib/questions/diff/effects-of';
import { findingChanges, type NewFinding } from '@/lib/questions/diff/finding-changes';
import type { ChangeEntry, Entry, FindingRef, GapEntry } from './entry';
import { withChange } from './fold';
import { objectChanges } from './object-changes';

export interface Timeline {
  /** Of the entries. */
  readonly schemaVersion: 1;
  readonly since: string;
  /** Newest first. */
  readonly entries: readonly Entry[];
  readonly dropped: number;
}

export const MAX_ENTRIES = 300;
const MAX_ITEMS = 20;

export function emptyTimeline(now: Date): Timeline {
  return { schemaVersion: 1, since: now.toISOString(), entries: [], dropped: 0 };
}

function isOpenGap(entry: Entry): entry is GapEntry {
  return entry.kind === 'gap' && !entry.until;
}

function disconnectedInput({ inputs }: Snapshot): Input | undefined {
  return inputs.find(
    ({ resource, staleSince }) => REQUIRED_INPUTS.includes(resource) && staleSince,
  );
}

/** What changed between two analyses, if anything did. */
export function changeEntryFor(comparison: Comparison, at: string): ChangeEntry | undefined {
  const [before, after] = [comparison.before.snapshot, comparison.after.snapshot];
  const objects = objectChanges(before, after);
  // Until everything has loaded, coverage and findings change without the cluster changing.
  const isLoaded = isWhole(before) && isWhole(after);
  const { findings } = isLoaded ? findingChanges(comparison) : {};
  const effects = isLoaded ? effectsOf(coverageChanges(before, after), before, after) : [];
  const lists = [objects, effects, findings?.new ?? [], findings?.resolved ?? []];
  // Advice such as "one ready endpoint" comes and goes with each rollout. Its episodes record that.
  const isNews = [...(findings?.new ?? []), ...(findings?.resolved ?? [])].some(
    ({ severity }) => severity !== 'info',
  );
  if (objects.length + effects.length === 0 && !isNews) return undefined;

  const kept = objects.slice(0, MAX_ITEMS);
  const cutLists = [...lists, ...kept.map(({ fields }) => fields)];
  const refs = (list: readonly NewFinding[] = []): FindingRef[] =>
    list
      .slice(0, MAX_ITEMS)
      .map(({ id, severity, message, wasFiring }) => ({ id, severity, message, wasFiring }));
  return {
    kind: 'change',
    at,
    objects: kept.map((object) => ({ ...object, fields: object.fields.slice(0, MAX_ITEMS) })),
    effects: effects.slice(0, MAX_ITEMS),
    newFindings: refs(findings?.new),
    resolvedFindings: refs(findings?.resolved),
    omitted: cutLists.reduce((sum, list) => sum + Math.max(0, list.length - MAX_ITEMS), 0),
    duringGap: disconnectedInput(before) !== undefined,
  };
}

/** The gap that this state would begin. */
function gapIn(snapshot: Snapshot, at: string): GapEntry | undefined {
  const lost = disconnectedInput(snapshot);
  if (lost) {
    const { resource, state, staleSince = at } = lost;
    return { kind: 'gap', from: staleSince, input: { resource, state } };
  }
  // What is loading, or has only lost its watch, will be there in a moment.
  const isSettled = [...snapshot.inputs, snapshot.traffic].every(
    (each) => each?.state !== 'loading' && each?.state !== 'stale',
  );
  const blindSpot = isSettled && visibilityOf(snapshot).blindSpot;
  return blindSpot ? { kind: 'gap', from: at, blindSpot } : undefined;
}

function withGaps(entries: readonly Entry[], snapshot: Snapshot, at: string): readonly Entry[] {
  const open = entries.find(isOpenGap);
  const gap = gapIn(snapshot, at);
  if (open && gap && Boolean(open.blindSpot) === Boolean(gap.blindSpot)) return entries;
  const closed = entries.map((entry) => (entry === open ? { ...entry, until: at } : entry));
  return gap ? [gap, ...closed] : closed;
}

/** Marks the time in which Hookscope was not running. */
export function withStop(timeline: Timeline, from: string, until: string): Timeline {
  const closed = timeline.entries.map((entry) =>
    isOpenGap(entry) ? { ...entry, until: from } : entry,
  );
  return { ...timeline, entries: [{ kind: 'gap', from, until }, ...closed] };
}

/** The first state has no `before`. */
export function record(
  timeline: Timeline,
  { before, after }: Partial<Comparison> & Pick<Comparison, 'after'>,
  now: Date,
): Timeline {
  const at = now.toISOString();
  const marked = withGaps(timeline.entries, after.snapshot, at);
  const change = before && changeEntryFor({ before, after }, at);
  const entries = change ? withChange(marked, change) : marked;
  return {
    ...timeline,
    entries: entries.filter((entry, index) => index < MAX_ENTRIES || isOpenGap(entry)),
    dropped: timeline.dropped + Math.max(0, entries.length - MAX_ENTRIES),
  };
}
