import { UserError } from '@/lib/base/errors';
import { timeText } from '@/lib/base/time';
import type { ChangeEntry, GapEntry } from './entry';
import type { Episode } from './episodes';
import type { ClusterHistory, HistoryStatus, Search } from './history';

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
  /** The range holds more than the limit, and the oldest were left out. */
  readonly truncated: boolean;
}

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
  const [entries, episodes] = [history.entries(search), history.episodes(search)];
  const listed = entries.slice(0, limit);
  return {
    schemaVersion: 1,
    cluster,
    from: timeText(from),
    to: timeText(to),
    subject: subject || undefined,
    history: history.status,
    changes: listed.filter((entry) => entry.kind === 'change'),
    gaps: listed.filter((entry) => entry.kind === 'gap'),
    episodes: episodes.slice(0, limit).map(({ countedUntil, ...episode }) => episode),
    truncated: Math.max(entries.length, episodes.length) > limit,
  };
}
