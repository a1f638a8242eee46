// Ready endpoints do not prove that calls succeed, so a status tells of both.
import { COUNTER_WINDOW_MINUTES, failuresIn } from '@/lib/analysis/evidence/counted';
import type { Health } from '@/lib/analysis/health/backend';
import { capitalize, count } from '@/lib/base/words';
import { totalOf } from '@/lib/model/snapshot/call-counts';
import type { CallCounts, Interval } from '@/lib/model/snapshot/traffic';

export interface CallStatus {
  /**
   * `failing`: as the findings and the matrix say.
   * `some-failed`: calls failed lately, but too few for that, or later ones succeeded.
   * `name-failed`: the same, but they may have gone to a namesake.
   */
  readonly state:
    'failing' | 'some-failed' | 'name-failed' | 'no-failures' | 'not-called' | 'unobserved';
  readonly message: string;
  /** None of its own calls was seen to fail, but others on its connection do. */
  readonly implied?: true;
}

interface Evidence {
  readonly health: Health;
  readonly isFailing: boolean;
  /** It is failing only because others on its connection are. */
  readonly isImplied: boolean;
  /** A finding tells of failures, which may be over or a namesake's. */
  readonly isReported: boolean;
  readonly hasNamesakes: boolean;
  /** Unset if its calls are not being counted now. */
  readonly intervals?: readonly Interval[];
  readonly readAt?: string;
}

const LATELY_MS = COUNTER_WINDOW_MINUTES * 60_000;

/** The last calls count however old they are: silence since then proves no recovery. */
function lately(intervals: readonly Interval[], readAt = ''): CallCounts {
  const after = Date.parse(readAt) - LATELY_MS;
  return totalOf(
    intervals.filter((each) => Date.parse(each.until) > after || each === intervals.at(-1)),
  );
}

function judgeCalls({
  isFailing,
  isImplied,
  isReported,
  hasNamesakes,
  intervals,
  readAt,
}: Evidence): CallStatus {
  const recent = lately(intervals ?? [], readAt);
  const state = hasNamesakes ? 'name-failed' : 'some-failed';
  if (failuresIn(recent) > 0) {
    const calls = `the last ${count(recent.calls, 'call')}${hasNamesakes ? ' to this name' : ''}`;
    return {
      state: isFailing ? 'failing' : state,
      message: `${failuresIn(recent)} of ${calls} failed`,
    };
  }
  if (isImplied) {
    const message = 'calls to other webhooks at its address fail';
    return { state: 'failing', message, implied: true };
  }
  if (isFailing) return { state: 'failing', message: 'calls fail' };
  if (isReported) return { state, message: 'failed calls were reported' };
  if (!intervals) return { state: 'unobserved', message: 'calls could not be observed' };
  if (intervals.length === 0) return { state: 'not-called', message: 'no calls seen' };
  const when = intervals.some(failuresIn) ? ` in the last ${COUNTER_WINDOW_MINUTES} minutes` : '';
  return { state: 'no-failures', message: `no failed calls seen${when}` };
}

export function statusOf(evidence: Evidence): CallStatus {
  const { health } = evidence;
  const { message, ...status } = judgeCalls(evidence);
  if (health.state !== 'up') {
    return { ...status, message: `${health.message} ${capitalize(message)}.` };
  }
  const ready = health.endpoints.filter((endpoint) => endpoint.ready).length;
  return { ...status, message: `${count(ready, 'endpoint')} ready; ${message}.` };
}
