import { UserError } from '@/lib/base/errors';
import { timeText } from '@/lib/base/time';
import type { ChangeEntry, GapEntry } from './entry';
import type { Episode } from './episodes';
import { timeOfEntry, type ClusterHistory, type HistoryStatus, type Search } from './history';

/** What happened in a range of time. Every list is newest first. */
export interface ChangesDocument {
  readonly schemaVersion: 1;
  readonly cluster: string;
  readonly from: string;
  readonly to: string;
  readonly subject?: string;
  readonly history: HistoryStatus;
  readonly changes: readonly ChangeEntry[];
  readonly gaps: readonly GapEntry[];
  readonly episodes: readonly Episode[];
  /** Set if the range holds more than the limit. Some of what came before this time is left out. */
  readonly completeFrom?: string;
}

const MAX_EPISODES = 5000;

/** A range is the whole history unless it says otherwise. */
export function changesDocument(
  cluster: string,
  history: ClusterHistory,
  { subject, limit, ...range }: Partial<Search> & Pick<Search, 'limit'>,
): ChangesDocument {
  const now = Date.parse(history.now);
  if (range.from !== undefined && range.to !== undefined && range.from > range.to) {
    throw new UserError(
      `The range ends at ${timeText(range.to)}, before it begins at ${timeText(range.from)}.`,
    );
  }
  const to = range.to ?? Math.max(now, range.from ?? 0);
  const from = range.from ?? Math.min(to, Date.parse(history.status.since));
  const search = { from, to, subject, limit: limit + 1 };
  // Findings that fire all along must not crowd out those that came and went.
  const [entries, episodes] = [
    history.entries(search),
    history.episodes({ ...search, limit: MAX_EPISODES + 1 }),
  ];
  const listed = entries.slice(0, limit);
  const [entry, episode] = [entries[limit], episodes[MAX_EPISODES]];
  const firstLeftOut = [entry && timeOfEntry(entry), episode?.until];
  return {
    schemaVersion: 1,
    cluster,
    from: timeText(from),
    to: timeText(to),
    subject: subject || undefined,
    history: history.status,
    changes: listed.filter((entry) => entry.kind === 'change'),
    gaps: listed.filter((entry) => entry.kind === 'gap'),
    episodes: episodes.slice(0, MAX_EPISODES).map(({ countedUntil, ...episode }) => episode),
    completeFrom: firstLeftOut
      .flatMap((time) => time ?? [])
      .sort()
      .at(-1),
  };
}
