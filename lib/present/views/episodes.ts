// Puts the times in which a finding fired into words.
import { findCheck } from '@/lib/analysis/checks/registry';
import { checkIdOf } from '@/lib/analysis/report/findings';
import { describeDuration } from '@/lib/base/time';
import { count } from '@/lib/base/words';
import type { Episode } from '@/lib/questions/changes/episodes';
import type { ClusterHistory } from '@/lib/questions/changes/history';
import { changesBefore, type Outage } from '@/lib/questions/changes/own-changes';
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
  /** The changes to its own objects just before the newest episode, newest first. */
  readonly changesBefore: readonly ChangeView[];
}

const [MAX_EPISODES, MAX_OCCURRENCES] = [10, 20];

type Span = Pick<Episode, 'from' | 'until' | 'unseenSince' | 'beganUnseen'>;

export function durationOf({ from, until, unseenSince, beganUnseen }: Span, now: string): string {
  const duration = describeDuration(Date.parse(unseenSince ?? until ?? now) - Date.parse(from));
  return beganUnseen || unseenSince ? `at least ${duration}` : duration;
}

export function describeCalls(counts: Episode['counts']): string {
  return counts ? `${counts.failed} of ${count(counts.calls, 'call')} failed` : '';
}

export function titleOfFinding(id: string): string {
  return findCheck(checkIdOf(id))?.title ?? id;
}

export function episodeView(episode: Episode, now: string): EpisodeView {
  return {
    ...episode,
    title: titleOfFinding(episode.finding),
    duration: durationOf(episode, now),
    calls: describeCalls(episode.counts),
  };
}

/** The outage that an episode is part of, or else the episode. A warning may long predate its outage. */
function outageOf(episode: Episode, history: ClusterHistory): Outage {
  const { finding, from, until = history.now } = episode;
  const search = { from: Date.parse(from), to: Date.parse(until), subject: finding.toLowerCase() };
  const occurrence = history
    .occurrences({ ...search, limit: MAX_OCCURRENCES })
    .find((each) => each.findings.includes(finding) && (episode.until ?? !each.until));
  return occurrence ?? { ...episode, findings: [finding] };
}

/** Unset if it is not known ever to have fired. */
export function findingRecord(id: string, history: ClusterHistory): FindingRecord | undefined {
  const episodes = history.episodesOf(id, MAX_EPISODES);
  const [newest] = episodes;
  return (
    newest && {
      episodes: episodes.map((episode) => episodeView(episode, history.now)),
      changesBefore: changesBefore(history, outageOf(newest, history)).map(changeView),
    }
  );
}
