// Weighs each failure against the successes and changes after it.
import { sumOf } from '@/lib/base/collections';
import { MIN_CALLS, WINDOW_MS } from './counted-calls';
import type { Change, CountedFailure, Failure, Success } from './observation';
import { BACK_OFF_MS } from './rejections';

/** Why a failure that has not been seen to end may be over. */
export type Doubt = 'guard-changed' | 'backend-changed' | 'some-succeeded' | 'not-tried';

export type Standing = 'failing' | 'over' | Doubt;

export interface Later {
  readonly now: number;
  readonly successes: readonly Success[];
  readonly changes: readonly Change[];
}

/** Events and `managedFields` give whole seconds. */
export const ROUNDING_MS = 1000;

function changedSince(time: number, changes: readonly Change[]): Doubt | undefined {
  const change = changes.find(({ at }) => at > time);
  return change && `${change.of}-changed`;
}

/** The request failed again while the API server that we read counted only successes. */
function failsOnAnotherServer({ first, last }: Failure, successes: readonly Success[]): boolean {
  return successes.some(
    ({ from, until, isAmbiguous }) =>
      !isAmbiguous && first < last && from < last && last + ROUNDING_MS < until,
  );
}

function standingOfReport(failure: Failure, { now, successes, changes }: Later): Standing {
  const since = successes.filter(({ lastAfter }) => lastAfter >= failure.last);
  const isElsewhere = failsOnAnotherServer(failure, successes);
  if (since.some(({ isAmbiguous, retries }) => retries ?? !(isAmbiguous || isElsewhere))) {
    return 'over';
  }
  // A condition keeps its first time. One that outlasts a change by a whole back-off still holds.
  const changed = changedSince(Math.max(failure.last, now - BACK_OFF_MS), changes);
  return changed ?? (since.length > 0 && !isElsewhere ? 'some-succeeded' : 'failing');
}

/** The counters give no order within an interval, so a repair may share one with the last failures. */
function endsInRepair(
  { first, last }: Failure,
  { lastAfter, endsMixed }: CountedFailure,
  { successes, changes }: Later,
): boolean {
  const isInLast = (time: number): boolean => time + ROUNDING_MS > lastAfter;
  const isChanged = changes.some(({ at }) => isInLast(at));
  // A change in the only interval, with no success beside it, is as likely to be the cause.
  const isLikely = first < last ? isChanged || endsMixed : isChanged && endsMixed;
  return isLikely || successes.some(({ retries, lastAfter }) => retries && isInLast(lastAfter));
}

function standingOfCounts(failure: Failure, counted: CountedFailure, later: Later): Standing {
  const { successes, changes } = later;
  const { failed, firstAfter, quietFor } = counted;
  if (counted.isBelowFloor) return 'over';
  const during = successes.filter(({ lastAfter }) => lastAfter + ROUNDING_MS > firstAfter);
  if (failed - sumOf(during, ({ retries = 0 }) => retries) < MIN_CALLS) return 'over';

  const changed = changedSince(failure.last, changes);
  if (quietFor > 0 && (changed ?? endsInRepair(failure, counted, later))) return 'over';
  if (changed) return changed;
  if (quietFor >= WINDOW_MS) return 'not-tried';
  const hasSucceeded = during.some((each) => each.isAmbiguous && each.lastAfter >= failure.last);
  return hasSucceeded ? 'some-succeeded' : 'failing';
}

export function standingOf(failure: Failure, later: Later): Standing {
  return failure.counted
    ? standingOfCounts(failure, failure.counted, later)
    : standingOfReport(failure, later);
}

/** An Event that repeats in a second outage keeps the time of the first. */
export function startOf(
  open: readonly Failure[],
  all: readonly Failure[],
  { successes }: Later,
): number {
  const counted = all.find((each) => each.counted)?.first;
  const starts = open.map((failure) => {
    const { first, last } = failure;
    const between = successes.filter(
      ({ lastAfter, isAmbiguous }) => !isAmbiguous && first < lastAfter && lastAfter < last,
    );
    if (between.length === 0 || failure.counted) return first;
    if (failsOnAnotherServer(failure, successes)) return first;
    return Math.min(last, counted ?? Math.max(...between.map(({ until }) => until)));
  });
  return Math.min(...starts);
}
