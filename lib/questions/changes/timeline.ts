import { unique } from '@/lib/base/collections';
import type { Comparison } from '@/lib/questions/diff/compare';
import { diff } from '@/lib/questions/diff/diff';
import type { News } from '@/lib/questions/diff/news';
import type { Finding } from '@/lib/analysis/report/findings';
import { REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { unknownInputs, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { objectChanges, type ObjectChange } from './object-changes';

type FindingRef = Pick<Finding, 'id' | 'severity' | 'message'>;

export interface ChangeEntry {
  readonly kind: 'change';
  /** When Hookscope saw it. */
  readonly at: string;
  readonly objects: readonly ObjectChange[];
  readonly news: readonly News[];
  readonly newFindings: readonly FindingRef[];
  readonly resolvedFindings: readonly FindingRef[];
  /** How many objects, sentences and findings were left out to bound its size. */
  readonly omitted: number;
  /** It happened at some time during the gap before it. */
  readonly duringGap: boolean;
  /** Set when it stands for several like changes. The rest of the entry is the latest of them. */
  readonly repeats?: {
    readonly count: number;
    readonly since: string;
    readonly managers: readonly string[];
  };
}

export interface GapEntry {
  readonly kind: 'gap';
  readonly from: string;
  /** Unset while it lasts. */
  readonly until?: string;
  readonly cause?: string;
}

export interface Timeline {
  readonly since: string;
  /** Newest first. */
  readonly entries: readonly (ChangeEntry | GapEntry)[];
  readonly dropped: number;
}

export const MAX_ENTRIES = 300;
const MAX_ITEMS = 20;
const FOLD_WINDOW_MS = 10 * 60_000;

function isDisconnected({ inputs }: Snapshot): Snapshot['inputs'][number] | undefined {
  return inputs.find(
    ({ resource, staleSince }) => REQUIRED_INPUTS.includes(resource) && staleSince,
  );
}

function entryFor(comparison: Comparison, at: string): ChangeEntry | undefined {
  const [before, after] = [comparison.before.snapshot, comparison.after.snapshot];
  const objects = objectChanges(before, after);
  // Until everything has loaded, coverage and findings change without the cluster changing.
  const isLoaded = [before, after].every(
    (snapshot) => unknownInputs(snapshot, REQUIRED_INPUTS).length === 0,
  );
  const { news = [], findings } = isLoaded ? diff(comparison) : {};
  const lists = [objects, news, findings?.new ?? [], findings?.resolved ?? []];
  if (lists.every((list) => list.length === 0)) return undefined;

  const refs = (list: readonly Finding[] = []): FindingRef[] =>
    list.slice(0, MAX_ITEMS).map(({ id, severity, message }) => ({ id, severity, message }));
  return {
    kind: 'change',
    at,
    objects: objects
      .slice(0, MAX_ITEMS)
      .map((object) => ({ ...object, fields: object.fields.slice(0, MAX_ITEMS) })),
    news: news.slice(0, MAX_ITEMS),
    newFindings: refs(findings?.new),
    resolvedFindings: refs(findings?.resolved),
    omitted: lists.reduce((sum, list) => sum + Math.max(0, list.length - MAX_ITEMS), 0),
    duringGap: isDisconnected(before) !== undefined,
  };
}

function subjectOf({ objects }: ChangeEntry): string {
  return JSON.stringify(
    objects.map(({ kind, name, fields }) => [
      kind,
      name,
      fields.map(({ webhook, field }) => [webhook, field]),
    ]),
  );
}

/** A change and its undo each keep their entry. From the third on, a fight folds into one. */
function withEntry(entries: Timeline['entries'], entry: ChangeEntry): Timeline['entries'] {
  const subject = subjectOf(entry);
  const [latest, previous] = entries.filter(
    (each): each is ChangeEntry =>
      each.kind === 'change' &&
      Date.parse(entry.at) - Date.parse(each.at) < FOLD_WINDOW_MS &&
      subjectOf(each) === subject,
  );
  if (!latest || !(previous ?? latest.repeats) || entry.objects.length === 0) {
    return [entry, ...entries];
  }

  const managers = [
    ...(latest.repeats?.managers ?? []),
    ...[latest, entry].flatMap(({ objects }) => objects.flatMap(({ manager }) => manager ?? [])),
  ];
  const repeats = {
    count: (latest.repeats?.count ?? 1) + 1,
    since: latest.repeats?.since ?? latest.at,
    managers: unique(managers).slice(-MAX_ITEMS),
  };
  return [{ ...entry, repeats }, ...entries.filter((each) => each !== latest)];
}

function withGaps(
  entries: Timeline['entries'],
  snapshot: Snapshot,
  at: string,
): Timeline['entries'] {
  const lost = isDisconnected(snapshot);
  const open = entries.find((entry) => entry.kind === 'gap' && !entry.until);
  if (lost && !open) {
    return [{ kind: 'gap', from: lost.staleSince ?? at, cause: lost.message }, ...entries];
  }
  return lost
    ? entries
    : entries.map((entry) => (entry === open ? { ...entry, until: at } : entry));
}

export function record(timeline: Timeline, comparison: Comparison, now: Date): Timeline {
  const at = now.toISOString();
  const marked = withGaps(timeline.entries, comparison.after.snapshot, at);
  const entry = entryFor(comparison, at);
  const entries = entry ? withEntry(marked, entry) : marked;
  return {
    ...timeline,
    entries: entries.slice(0, MAX_ENTRIES),
    dropped: timeline.dropped + Math.max(0, entries.length - MAX_ENTRIES),
  };
}
