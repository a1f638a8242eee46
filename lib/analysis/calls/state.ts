// The one place that decides whether a guard's calls are failing.
import type { Cause, ErrorReason } from '@/lib/analysis/errors/causes';
import { healthOf } from '@/lib/analysis/health/backend';
import { derived } from '@/lib/base/derived';
import { timeText } from '@/lib/base/time';
import type { ApiResource, Backend, Snapshot } from '@/lib/model/snapshot/snapshot';
import {
  backendOfCallee,
  calleeKey,
  failsOpen,
  isPolicy,
  isRemote,
  onConnection,
  remoteCallees,
  type Callee,
} from './callee';
import type { CallObservation, Counts, Failure, Source } from './observation';
import type { Rejection } from './rejections';
import { fromChanges } from './sources/changes';
import { fromCounters } from './sources/counters';
import { fromEvents } from './sources/events';
import { fromHistory } from './sources/history';
import { fromObjects } from './sources/objects';
import { ROUNDING_MS, standingOf, startOf, type Doubt, type Later } from './standing';

/** A new source is one file, and one name here. Changes matter only after a failure, so are asked for then. */
const SOURCES: readonly Source[] = [fromObjects, fromEvents, fromCounters, fromHistory];

/** Whether all calls fail, or only some. */
export type Share = 'all' | 'some';

/** The failures that are not known to be over. */
export interface Outage {
  readonly callee: Callee;
  /** Several, if it is not known which of them failed. */
  readonly suspects: readonly Callee[];
  readonly first: string;
  readonly last: string;
  readonly share: Share;
  readonly refuses: boolean;
  readonly reason?: ErrorReason;
  /** The requests that it holds up, newest first. */
  readonly rejections: readonly Rejection[];
  readonly counts?: Counts;
  readonly doubt?: Doubt;
}

export interface CallState {
  /** `unknown`: nothing is seen to fail, but the objects do not show its backend. */
  readonly status: 'up' | 'down' | 'unknown';
  /** Set while it is down. */
  readonly share?: Share;
  /** A failed call fails its request, and is not skipped. */
  readonly refuses: boolean;
  /** What the objects show to be wrong. */
  readonly faults: readonly string[];
  /** It is a policy whose paramKind is not served, so none of its bindings can be evaluated. */
  readonly lacksParamKind?: boolean;
  /** It may be over or another callee's, so this alone does not make the status `down`. */
  readonly outage?: Outage;
  /** The outage of another callee on its connection, where that is why it is down. */
  readonly impliedBy?: Outage;
  /** When a call last succeeded, or a little later. Zero if none is seen to have. */
  readonly succeededAt: number;
  /** Once an outage that Events report is over: the time of its last failure. */
  readonly recoveredAt?: number;
}

/** These end a call before its path is sent. A timeout may be one slow handler's. */
const CONNECTION_CAUSES: readonly (Cause | undefined)[] = [
  'connection-refused',
  'unreachable',
  'address-not-allowed',
  'headless-service',
  'plain-http',
  'tls-handshake-failed',
  'unknown-authority',
  'certificate-expired',
  'certificate-name-mismatch',
  'certificate-without-san',
  'client-certificate-required',
];

type Observed = ReadonlyMap<Callee, readonly CallObservation[]>;

function ofType<Type extends CallObservation['type']>(
  type: Type,
  observations: readonly CallObservation[] = [],
): Extract<CallObservation, { type: Type }>[] {
  return observations.filter(
    (each): each is Extract<typeof each, { type: Type }> => each.type === type,
  );
}

/** A suspect that is known to fail clears the others. */
function failuresOf(callee: Callee, observed: Observed): Failure[] {
  const isKnownToFail = (suspect: Callee): boolean =>
    ofType('fault', observed.get(suspect)).length > 0 ||
    ofType('failure', observed.get(suspect)).some(
      ({ suspects, counted }) => suspects.length === 1 && !counted?.isBelowFloor,
    );
  return ofType('failure', observed.get(callee)).flatMap((failure) => {
    const known = failure.suspects.length > 1 ? failure.suspects.filter(isKnownToFail) : [];
    if (known.length === 0) return failure;
    return known.includes(callee) ? { ...failure, suspects: known } : [];
  });
}

function outageOf(callee: Callee, all: readonly Failure[], later: Later): Outage | undefined {
  const open = all
    .map((failure) => ({ failure, standing: standingOf(failure, later) }))
    .flatMap(({ failure, standing }) => (standing === 'over' ? [] : { ...failure, standing }))
    .sort((a, b) => b.last - a.last);
  const lead = open.find(({ standing }) => standing === 'failing') ?? open[0];
  if (!lead) return undefined;
  const rejections = open.flatMap(({ rejection }) => rejection ?? []);
  const first = startOf(open, all, later);
  const counted = all.find((each) => each.counted && each.last >= first)?.counted;
  const isPartial =
    counted?.succeeds === 'yes' ||
    (counted?.succeeds === 'maybe' && rejections.length === 0) ||
    (!counted &&
      later.successes.some((each) => !each.isAmbiguous && each.until > lead.last + ROUNDING_MS));
  return {
    callee,
    suspects: (open.find(({ suspects }) => suspects.length === 1) ?? lead).suspects,
    first: timeText(first),
    last: timeText(Math.max(...open.map(({ last }) => last))),
    share: isPartial ? 'some' : 'all',
    refuses: lead.refuses,
    reason: open.find(({ reason }) => reason)?.reason,
    rejections,
    counts: counted && { calls: counted.calls, failed: counted.failed },
    doubt: lead.standing === 'failing' ? undefined : lead.standing,
  };
}

function isCertain(outage: Outage | undefined): outage is Outage {
  return outage !== undefined && !outage.doubt && outage.suspects.length === 1;
}

function ownState(snapshot: Snapshot, callee: Callee, observed: Observed): CallState {
  const faults = ofType('fault', observed.get(callee)).map(({ message }) => message);
  const successes = ofType('success', observed.get(callee));
  const failures = failuresOf(callee, observed);
  const outage =
    failures[0] &&
    outageOf(callee, failures, {
      now: Date.parse(snapshot.cluster.observedAt),
      successes,
      changes: ofType('change', [
        ...fromChanges(snapshot, callee),
        ...(observed.get(callee) ?? []),
      ]),
    });
  const seen = isCertain(outage) ? outage : undefined;
  const share = faults.length > 0 ? 'all' : seen?.share;
  const isObservable =
    !isRemote(callee) || healthOf(snapshot, backendOfCallee(callee)).isObservable;
  const own = successes.filter(({ isAmbiguous }) => !isAmbiguous);
  const reported = [
    ...failures.filter(({ counted }) => !counted).map(({ last }) => last),
    ...successes.filter(({ retries }) => retries).map(({ lastAfter }) => lastAfter),
  ];
  const isRecovered = reported.length > 0 && !outage;
  return {
    status: (share && 'down') ?? (isObservable ? 'up' : 'unknown'),
    share,
    refuses: !failsOpen(callee) || (faults.length === 0 && seen?.refuses === true),
    faults,
    lacksParamKind: isPolicy(callee) && faults.length > 0,
    outage,
    succeededAt: Math.max(0, ...own.map(({ until }) => until)),
    recoveredAt: isRecovered ? Math.max(...reported) : undefined,
  };
}

/** A request stops at its first failed call, so others on a broken connection may show none. */
function addImplied(snapshot: Snapshot, states: Map<Callee, CallState>): void {
  for (const { outage } of [...states.values()]) {
    if (!isCertain(outage) || outage.share === 'some' || !isRemote(outage.callee)) continue;
    if (!CONNECTION_CAUSES.includes(outage.reason?.cause)) continue;
    const others = onConnection(snapshot, backendOfCallee(outage.callee)).flatMap((callee) => {
      const state = states.get(callee);
      return state && !state.share ? { callee, state } : [];
    });
    if (others.some(({ state }) => state.succeededAt > Date.parse(outage.first))) continue;
    for (const { callee, state } of others) {
      states.set(callee, { ...state, status: 'down', share: 'all', impliedBy: outage });
    }
  }
}

export type CallStates = ReadonlyMap<Callee, CallState>;

export const callStatesOf = derived((snapshot: Snapshot): CallStates => {
  const callees = [...remoteCallees(snapshot), ...snapshot.policies];
  const observed: Observed = new Map(
    callees.map((callee) => [callee, SOURCES.flatMap((source) => source(snapshot, callee))]),
  );
  const states = new Map(callees.map((callee) => [callee, ownState(snapshot, callee, observed)]));
  addImplied(snapshot, states);
  return states;
});

const NOT_SEEN: CallState = { status: 'unknown', refuses: true, faults: [], succeededAt: 0 };

export function callStateOf(snapshot: Snapshot, callee: Callee): CallState {
  return callStatesOf(snapshot).get(callee) ?? NOT_SEEN;
}

/** Undefined unless its calls fail now, as for a resource with no conversion webhook. */
export function failingShare(snapshot: Snapshot, callee: Callee | ApiResource): Share | undefined {
  return callStateOf(snapshot, callee as Callee).share;
}

export const outagesOf = derived((snapshot: Snapshot): readonly Outage[] =>
  [...callStatesOf(snapshot).values()].flatMap(({ outage }) => outage ?? []),
);

/** Whether every call to a backend fails. */
export function isBackendDown(snapshot: Snapshot, backend: Backend): boolean {
  const callees = onConnection(snapshot, backend);
  return callees.length > 0 && callees.every((each) => failingShare(snapshot, each) === 'all');
}

/** Whether a backend answers some calls, be it with denials, whatever its objects suggest. */
export function isAnswering(snapshot: Snapshot, backend: Backend): boolean {
  const states = onConnection(snapshot, backend).map((callee) => callStateOf(snapshot, callee));
  // With no outage any success will do, and a `succeededAt` of zero means that there was none.
  const failedAt = states.map(({ outage }) =>
    outage?.share === 'all' ? Date.parse(outage.last) : 1,
  );
  return states.some(
    ({ succeededAt, outage }) => outage?.share === 'some' || succeededAt >= Math.max(...failedAt),
  );
}

/** The value of `Capture.recoveries` for the captures after this one. */
export function recoveriesOf(snapshot: Snapshot): Record<string, string> {
  return Object.fromEntries(
    [...callStatesOf(snapshot)].flatMap(([callee, { recoveredAt }]) =>
      recoveredAt ? [[calleeKey(callee), timeText(recoveredAt)]] : [],
    ),
  );
}
