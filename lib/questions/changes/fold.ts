// Keeps a fight between controllers, or a flapping backend, from pushing all else off the timeline.
import { memoize } from '@/lib/base/memoize';
import type { ChangeEntry, Entry } from './entry';

const WINDOW_MS = 60 * 60_000;
export const MAX_TIMES = 100;

/** Two changes are the same only if their objects, values, authors and consequences all are. */
const contentOf = memoize(
  ({ at, repeats, newFindings, resolvedFindings, ...rest }: ChangeEntry): string => {
    const findings = [newFindings, resolvedFindings].map((list) =>
      list.map(({ id, severity }) => [id, severity]),
    );
    return JSON.stringify([rest, findings]);
  },
);

/**
 * Adds a change. Its first occurrence stays where it is, to show when the trouble began. Its
 * repeats share one entry, which has their times and moves to the latest.
 */
export function withChange(entries: readonly Entry[], change: ChangeEntry): Entry[] {
  const [latest, previous] = entries.filter(
    (each): each is ChangeEntry =>
      each.kind === 'change' &&
      Date.parse(change.at) - Date.parse(each.at) < WINDOW_MS &&
      contentOf(each) === contentOf(change),
  );
  if (!latest || !(previous ?? latest.repeats)) return [change, ...entries];

  const { count, since, times } = latest.repeats ?? {
    count: 1,
    since: latest.at,
    times: [latest.at],
  };
  const repeats = { count: count + 1, since, times: [...times, change.at].slice(-MAX_TIMES) };
  return [{ ...change, repeats }, ...entries.filter((each) => each !== latest)];
}
