// Whose calls are seen to fail, from Events, conditions and counters together.
import { infoOn } from '@/lib/analysis/errors/causes';
import { healthOf, isDown } from '@/lib/analysis/health/backend';
import { indexBy, sumOf, unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { CallCounts, Interval } from '@/lib/model/snapshot/traffic';
import { backendOfCallee, isWebhook, type Callee } from './callee';
import { countedIn, failuresIn, isNotable, type Counted } from './counted';
import { backendChangedAt, webhookChangedAt } from './last-change';
import { failureReportsOf, REPORT_WINDOW_MS, type FailureReport } from './reports';

export interface CallFailure {
  readonly callee: Callee;
  /** Newest first. */
  readonly reports: readonly FailureReport[];
  /** Since the failures began, within the counters' window. */
  readonly counts?: { readonly calls: number; readonly failed: number };
  readonly first: string;
  readonly last: string;
  /** Some calls succeed. */
  readonly isPartial: boolean;
  /** The evidence fits a namesake just as well. */
  readonly isAmbiguous: boolean;
  /** Why it may be over. */
  readonly easedBy?: 'webhook-changed' | 'backend-changed' | 'some-succeeded';
}

/** A lone success, or less than this share, may be calls that were read before their failures. */
const MIN_SUCCESS_SHARE = 0.01;

export function isFailingNow({ isAmbiguous, easedBy }: CallFailure): boolean {
  return !isAmbiguous && !easedBy;
}

export function isFailOpen(callee: Callee): boolean {
  return isWebhook(callee) && callee.failurePolicy === 'Ignore';
}

/** The failures that a callee can have had: one that fails open refuses nothing, and the reverse. */
function failuresOf(callee: Callee, { failed, failedOpen }: CallCounts): number {
  return isFailOpen(callee) ? failedOpen : failed;
}

/** The namesakes that shared counters could be about. One that is seen to fail clears the others. */
function suspectsOf(
  snapshot: Snapshot,
  callee: Callee,
  { callees }: Counted,
  reported: ReadonlyMap<Callee, unknown>,
): Callee[] {
  const alike = callees.filter((each) => isFailOpen(each) === isFailOpen(callee));
  const known = alike.filter(
    (each) => reported.has(each) || isDown(snapshot, { backend: backendOfCallee(each) }),
  );
  return known.length > 0 ? known : alike;
}

/** The intervals of the window from its first failure on, if they hold enough to count. */
function failingRun(callee: Callee, recent: readonly Interval[]): readonly Interval[] {
  const failed = sumOf(recent, (interval) => failuresOf(callee, interval));
  if (
    !isNotable(
      failed,
      sumOf(recent, ({ calls }) => calls),
    )
  ) {
    return [];
  }
  return recent.slice(recent.findIndex((interval) => failuresOf(callee, interval) > 0));
}

/** The first interval may begin before the fault, so its successes tell nothing. */
function succeedsAtTimes(callee: Callee, [, ...later]: readonly Interval[]): boolean {
  const calls = sumOf(later, (interval) => interval.calls);
  const succeeded = calls - sumOf(later, (interval) => failuresOf(callee, interval));
  return succeeded > 1 && succeeded >= MIN_SUCCESS_SHARE * calls;
}

/** The failures may be older than the window. */
function startOfRun({ intervals }: Counted, failing: Interval): string {
  const earlier = intervals.slice(0, intervals.indexOf(failing) + 1);
  const first = earlier[earlier.findLastIndex((interval) => failuresIn(interval) === 0) + 1];
  return (first ?? failing).until;
}

function hasOnlySucceededSince({ intervals }: Counted, time: string): boolean {
  const later = intervals.filter(({ until }) => Date.parse(until) > Date.parse(time));
  const lastFailure = later.findLast((interval) => failuresIn(interval) > 0)?.until ?? time;
  return later.some(({ from }) => Date.parse(from) >= Date.parse(lastFailure));
}

/** After a repair, the last failures and the first successes often share an interval, and then calls stop. */
function endsInSuccesses({ traffic }: Snapshot, { recent }: Counted, lastReport = 0): boolean {
  const [previous, latest] = [recent.at(-2), recent.at(-1)];
  if (!previous || !latest || latest.until === traffic?.readAt) return false;
  const isMixed = failuresIn(latest) < latest.calls;
  return isMixed && failuresIn(previous) > 0 && Date.parse(latest.until) > lastReport;
}

function changeSince(
  snapshot: Snapshot,
  callee: Callee,
  last: string,
  [report]: readonly FailureReport[],
): CallFailure['easedBy'] {
  const backend = backendOfCallee(callee);
  // A condition keeps its first time. One that outlasts a change by long is failing still.
  const recently = Date.parse(snapshot.cluster.observedAt) - REPORT_WINDOW_MS;
  const since = Math.max(Date.parse(last), recently);
  if (isWebhook(callee) && webhookChangedAt(snapshot, callee) > since) return 'webhook-changed';
  const faultIsGone =
    report &&
    report.cause !== 'connection-refused' &&
    infoOn(report).visibleAs &&
    report.last === last &&
    healthOf(snapshot, backend).state === 'up';
  return faultIsGone || backendChangedAt(snapshot, backend) > since ? 'backend-changed' : undefined;
}

function failureOf(
  snapshot: Snapshot,
  callee: Callee,
  reported: ReadonlyMap<Callee, readonly FailureReport[]>,
): CallFailure | undefined {
  const reports = reported.get(callee) ?? [];
  const counted = countedIn(snapshot).get(callee);
  const suspects = counted ? suspectsOf(snapshot, callee, counted, reported) : [];
  const run = counted && suspects.includes(callee) ? failingRun(callee, counted.recent) : [];
  const failing = run.filter((interval) => failuresOf(callee, interval) > 0);
  const times = [
    ...reports.flatMap(({ first, last }) => [first, last]),
    ...failing.map(({ until }) => until),
    ...(counted && failing[0] ? [startOfRun(counted, failing[0])] : []),
  ].sort((a, b) => Date.parse(a) - Date.parse(b));
  const [first, last] = [times[0], times.at(-1)];
  if (!first || !last) return undefined;

  // Under a shared name, the successes may be the namesake's.
  const ownCounters = counted?.callees.length === 1 ? counted : undefined;
  if (ownCounters && hasOnlySucceededSince(ownCounters, last)) return undefined;
  const latest = run.at(-1);
  const someSucceeded =
    counted &&
    (hasOnlySucceededSince(counted, last) ||
      (ownCounters && endsInSuccesses(snapshot, counted, Date.parse(reports[0]?.last ?? '') || 0)));
  return {
    callee,
    reports,
    counts: latest && {
      calls: sumOf(run, ({ calls }) => calls),
      failed: sumOf(run, (interval) => failuresOf(callee, interval)),
    },
    first,
    last,
    isPartial: succeedsAtTimes(callee, run),
    isAmbiguous:
      reports.length > 0 ? reports.every(({ callees }) => callees.length > 1) : suspects.length > 1,
    easedBy:
      changeSince(snapshot, callee, last, reports) ??
      (someSucceeded ? 'some-succeeded' : undefined),
  };
}

export const callFailuresOf = derived((snapshot: Snapshot): ReadonlyMap<Callee, CallFailure> => {
  const reported = new Map<Callee, FailureReport[]>();
  for (const report of failureReportsOf(snapshot)) {
    for (const callee of report.callees) {
      reported.set(callee, [...(reported.get(callee) ?? []), report]);
    }
  }
  const withFailures = [...countedIn(snapshot)]
    .filter(([, { recent }]) => recent.some((interval) => failuresIn(interval) > 0))
    .map(([callee]) => callee);
  const failures = unique([...reported.keys(), ...withFailures]).flatMap(
    (callee) => failureOf(snapshot, callee, reported) ?? [],
  );
  return indexBy(failures, ({ callee }) => callee);
});
