// Puts the times in which a finding fired into words.
import { findCheck } from '@/lib/analysis/checks/registry';
import { checkIdOf } from '@/lib/analysis/report/findings';
import { unique } from '@/lib/base/collections';
import { describeDuration, MINUTE_MS } from '@/lib/base/time';
import { count } from '@/lib/base/words';
import type { ChangeEntry } from '@/lib/questions/changes/entry';
import type { Episode } from '@/lib/questions/changes/episodes';
import type { ClusterHistory } from '@/lib/questions/changes/history';
import { changeView, type ChangeView } from './timeline-entries';

export interface EpisodeView extends Episode {
  readonly title: string;
  /** Such as "12 min", or "at least 12 min" if its start or its end went unseen. */
  readonly duration: string;
  /** Empty if no calls were counted. */
  readonly calls: string;
}

/** What the history holds of one finding. */
export interface FindingRecord {
  /** Newest first. */
  readonly episodes: readonly EpisodeView[];
  /** The changes just before the newest episode, newest first. */
  readonly changesBefore: readonly ChangeView[];
}

const [MAX_EPISODES, MAX_CHANGES, MAX_SEARCHED] = [10, 3, 100];
export const JUST_BEFORE_MS = 30 * MINUTE_MS;

export function isOutage({ impact, severity }: Episode): boolean {
  return impact !== undefined || severity === 'critical';
}

export function episodeView(episode: Episode, now: string): EpisodeView {
  const { finding, from, until = now, unseenSince, beganUnseen, counts } = episode;
  const duration = describeDuration(Date.parse(unseenSince ?? until) - Date.parse(from));
  return {
    ...episode,
    title: findCheck(checkIdOf(finding))?.title ?? finding,
    duration: beganUnseen || unseenSince ? `at least ${duration}` : duration,
    calls: counts ? `${counts.failed} of ${count(counts.calls, 'call')} failed` : '',
  };
}

/** Those that touched the finding's own objects are chosen first. */
function changesBefore(
  { from, subjects, beganUnseen }: Episode,
  history: ClusterHistory,
): ChangeEntry[] {
  const start = Date.parse(from);
  // The net change of a gap is known only once everything has been read again.
  const to = beganUnseen ? start + MINUTE_MS : start;
  const changes = history
    .entries({ from: start - JUST_BEFORE_MS, to, limit: MAX_SEARCHED })
    .filter((entry) => entry.kind === 'change')
    .filter(({ objects, at, duringGap }) => objects.length > 0 && (at <= from || duringGap));
  const own = changes.filter(({ objects }) => objects.some(({ name }) => subjects.includes(name)));
  const chosen = unique([...own, ...changes]).slice(0, MAX_CHANGES);
  return changes.filter((change) => chosen.includes(change));
}

/** Unset if it is not known ever to have fired. */
export function findingRecord(id: string, history: ClusterHistory): FindingRecord | undefined {
  const episodes = history.episodesOf(id, MAX_EPISODES);
  const [newest] = episodes;
  return (
    newest && {
      episodes: episodes.map((episode) => episodeView(episode, history.now)),
      changesBefore: changesBefore(newest, history).map(changeView),
    }
  );
}
