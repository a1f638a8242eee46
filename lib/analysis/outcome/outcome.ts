// What happens to requests now. Coverage says who should be called; this adds who can be.
// Mirrors k8s.io/apiserver: admission/plugin/webhook/{mutating,validating}/dispatcher.go.
import { selectsEverything } from '@/lib/analysis/admission/labels';
import { mayBeCalled, type Verdict } from '@/lib/analysis/admission/verdict';
import type { VersionedResource } from '@/lib/analysis/admission/versioned-resource';
import { hasConversion } from '@/lib/analysis/calls/callee';
import {
  callStatesOf,
  failingShare,
  type CallState,
  type CallStates,
  type Share,
} from '@/lib/analysis/calls/state';
import {
  isCall,
  isEnforced,
  type Cell,
  type GuardEntry,
  type PolicyEntry,
  type WebhookEntry,
} from '@/lib/analysis/coverage/coverage';
import { storedVersionsOf, versionsNeedingConversion } from '@/lib/analysis/health/conversion';
import { unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { enforcementOf } from '@/lib/model/snapshot/enforcement';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import {
  unknownInputs,
  type Policy,
  type Snapshot,
  type Webhook,
  type WebhookType,
} from '@/lib/model/snapshot/snapshot';
import { hasParamsPerNamespace, misconfiguredPart } from './misconfigured-policies';

export interface Refusal {
  readonly cause: 'backend' | 'condition' | 'dry-run' | 'conversion' | 'misconfigured';
  /** Unset when the object cannot be converted to or from its stored version. */
  readonly by?: Webhook | Policy;
  /** False if a selector, a condition or the stored version lets some of the requests by. */
  readonly certain: boolean;
}

/** One webhook's turn. */
export interface Turn extends WebhookEntry {
  /** It matches, and calls to its backend fail. */
  readonly isFailing: boolean;
  /** It matches every request, and every call fails. */
  readonly failsAlways: boolean;
  /** What it does to the requests that get this far. */
  readonly refusal?: Refusal;
  /** Set when no request gets this far. */
  readonly stoppedBy?: Refusal;
}

/** A policy's turn, through one binding. */
export interface PolicyTurn {
  readonly entry: PolicyEntry;
  readonly refusal?: Refusal;
  /** It would enforce, but cannot be evaluated and is skipped. */
  readonly failsOpen?: boolean;
}

export interface Outcome {
  /**
   * `admitted`: nothing is broken, and each webhook decides for itself.
   * `unchecked`: admitted without a webhook or policy that failed open.
   * `unknown`: nothing is seen to be broken, but something on the way cannot be seen.
   */
  readonly result: 'admitted' | 'unchecked' | 'refused' | 'unknown';
  /** False if the result holds for only some of the requests. */
  readonly certain: boolean;
  /** In call order. */
  readonly turns: readonly Turn[];
  /** Cells that share their policies share these too. */
  readonly policyTurns: readonly PolicyTurn[];
  /** In the order in which a request meets them. */
  readonly refusals: readonly Refusal[];
}

function conversionFailure(snapshot: Snapshot, { api }: VersionedResource): Share | undefined {
  return api.conversion && failingShare(snapshot, api);
}

/** Where only some calls fail, no request is certain to be refused. */
function limitedTo(share: Share, refusal: Refusal | undefined): Refusal | undefined {
  return refusal && share === 'some' ? { ...refusal, certain: false } : refusal;
}

/** A Scale is the same in every version. */
function isSentConverted({ match }: Verdict, { kind, api }: VersionedResource): boolean {
  return match?.converted === true && kind === api.kind;
}

function isCertainCall({ verdict }: GuardEntry): boolean {
  return verdict.outcome === 'called';
}

/** The object is converted before the conditions are read, so even a false one comes too late. */
function conversionRefusal(by: Webhook | Policy, verdict: Verdict): Refusal | undefined {
  const { outcome, reason } = verdict;
  if (outcome !== 'skipped') return { cause: 'conversion', by, certain: outcome !== 'undecided' };
  if (reason !== 'match-condition' && reason !== 'match-condition-error') return undefined;
  const certain = selectsEverything(by.namespaceSelector) && selectsEverything(by.objectSelector);
  return { cause: 'conversion', by, certain };
}

/** The matcher's own refusals, which need no backend to be down. */
function verdictRefusal(by: Webhook | Policy, { outcome, reason }: Verdict): Refusal | undefined {
  if (outcome === 'skipped') return undefined;
  const certain = outcome === 'refused';
  if (reason === 'dry-run') return { cause: 'dry-run', by, certain };
  return reason === 'match-condition-error' ? { cause: 'condition', by, certain } : undefined;
}

function turnOf(
  snapshot: Snapshot,
  { target }: Cell,
  entry: WebhookEntry,
  state?: CallState,
): Turn {
  const { webhook, verdict, role } = entry;
  const conversion = isSentConverted(verdict, target) && conversionFailure(snapshot, target);
  const refusalBeforeCall = conversion
    ? limitedTo(conversion, conversionRefusal(webhook, verdict))
    : verdictRefusal(webhook, verdict);
  const failure = state?.share;
  const isFailing = isCall(entry) && failure !== undefined;
  const failsAlways = isCertainCall(entry) && failure === 'all';
  const failedCall: Refusal | undefined =
    isFailing && state?.refuses
      ? { cause: 'backend', by: webhook, certain: failsAlways }
      : undefined;
  return {
    guard: entry.guard,
    webhook,
    verdict,
    role,
    isFailing,
    failsAlways,
    refusal: refusalBeforeCall ?? failedCall,
  };
}

/** Unset unless conversions fail, so that other resources share the policies' turns. */
type Unconverted = VersionedResource | undefined;

function policyRefusal(
  snapshot: Snapshot,
  target: Unconverted,
  entry: PolicyEntry,
): Refusal | undefined {
  const { policy, verdict } = entry;
  const conversion =
    target && isSentConverted(verdict, target) && conversionFailure(snapshot, target);
  if (conversion) {
    return policy.failurePolicy === 'Fail'
      ? limitedTo(conversion, conversionRefusal(policy, verdict))
      : undefined;
  }
  return verdictRefusal(policy, verdict);
}

function policyTurnOf(
  snapshot: Snapshot,
  target: Unconverted,
  entry: PolicyEntry,
  state?: CallState,
): PolicyTurn {
  const part = state && misconfiguredPart(entry.guard, state);
  if (!part) return { entry, refusal: policyRefusal(snapshot, target, entry) };
  if (!state.refuses) return { entry, failsOpen: isCall(entry) && isEnforced(entry) };
  const verdict = (part === 'policy' && entry.constraints) || entry.verdict;
  if (!mayBeCalled(verdict)) return { entry, refusal: policyRefusal(snapshot, target, entry) };
  const certain =
    verdict.outcome === 'called' &&
    state.share === 'all' &&
    (part === 'policy' || !hasParamsPerNamespace(snapshot, entry.guard));
  return { entry, refusal: { cause: 'misconfigured', by: entry.policy, certain } };
}

/** What a cell's policies do together. There may be hundreds. */
interface PolicyStage {
  readonly turns: readonly PolicyTurn[];
  readonly refusals: Readonly<Record<WebhookType, readonly Refusal[]>>;
  /** For each that fails open, whether it does so for every request. */
  readonly skipsAlways: readonly boolean[];
  readonly needsParams: boolean;
}

function policyStage(
  snapshot: Snapshot,
  states: CallStates,
  entries: readonly PolicyEntry[],
  target?: Unconverted,
): PolicyStage {
  const turns = entries.map((entry) =>
    policyTurnOf(snapshot, target, entry, states.get(entry.policy)),
  );
  const refusalsOf = (type: WebhookType): Refusal[] =>
    turns.flatMap(({ entry, refusal }) => (entry.policy.type === type && refusal) || []);
  return {
    turns,
    refusals: { mutating: refusalsOf('mutating'), validating: refusalsOf('validating') },
    skipsAlways: unique(
      turns.filter((turn) => turn.failsOpen).map(({ entry }) => isCertainCall(entry)),
    ),
    needsParams: turns.some(needsParams),
  };
}

const sharedPolicyStage = derived<Snapshot, [CallStates, readonly PolicyEntry[]], PolicyStage>(
  policyStage,
);

/** A write converts to the storage version. An update or a delete first reads the stored object. */
function storageRefusal(snapshot: Snapshot, { target, operation }: Cell): Refusal | undefined {
  const conversion = conversionFailure(snapshot, target);
  if (!conversion) return undefined;
  const { api, version } = target;
  const stored = storedVersionsOf(snapshot, api);
  const writeFails =
    operation !== 'DELETE' && api.versions.some(({ name, storage }) => storage && name !== version);
  const readMayFail = operation !== 'CREATE' && stored.some((each) => each !== version);
  if (!writeFails && !readMayFail) return undefined;
  return limitedTo(conversion, {
    cause: 'conversion',
    certain: writeFails || !stored.includes(version),
  });
}

/** Walks the request through the API server, until something refuses all of it. */
function walk(
  snapshot: Snapshot,
  states: CallStates,
  cell: Cell,
  policies: PolicyStage,
): Omit<Outcome, 'result' | 'certain'> {
  const turns: Turn[] = [];
  const refusals: Refusal[] = [];
  let stoppedBy: Refusal | undefined;

  /** Those of one stage are all met, whatever each of them does. */
  function meet(stage: readonly (Refusal | undefined)[]): void {
    if (stoppedBy) return;
    refusals.push(...stage.filter((refusal) => refusal !== undefined));
    stoppedBy = stage.find((refusal) => refusal?.certain);
  }
  function call(stage: readonly Turn[]): void {
    turns.push(...stage.map((turn) => (stoppedBy ? { ...turn, stoppedBy } : turn)));
    meet(stage.map(({ refusal }) => refusal));
  }
  const webhooks = (type: WebhookType): Turn[] =>
    cell.webhooks
      .filter(({ webhook }) => webhook.type === type)
      .map((entry) => turnOf(snapshot, cell, entry, states.get(entry.webhook)));

  const storage = storageRefusal(snapshot, cell);
  const readsFirst = cell.operation !== 'CREATE';
  if (readsFirst) meet([storage]);
  meet(policies.refusals.mutating);
  for (const mutator of webhooks('mutating')) call([mutator]);
  meet(policies.refusals.validating);
  // Every validator is matched, and its object converted, before the first is called.
  const validators = webhooks('validating');
  meet(validators.map(({ refusal }) => (isBeforeCall(refusal) ? refusal : undefined)));
  call(validators);
  if (!readsFirst) meet([storage]);
  return { turns, policyTurns: policies.turns, refusals: unique(refusals) };
}

function isBeforeCall(refusal: Refusal | undefined): boolean {
  return refusal?.cause === 'condition' || refusal?.cause === 'conversion';
}

/** Whether the API server tries to call it, for at least some of the requests. */
export function isAttempted(turn: Turn): boolean {
  return isCall(turn) && !turn.stoppedBy && (turn.refusal?.cause ?? 'backend') === 'backend';
}

export function failsOpen(turn: Turn): boolean {
  return turn.isFailing && !turn.refusal && isAttempted(turn);
}

/** Parameter objects are not read, and without them this binding refuses its requests. */
export function needsParams({ entry }: PolicyTurn): boolean {
  const { policy, binding } = entry;
  return (
    policy.paramKind !== undefined &&
    isCall(entry) &&
    enforcementOf(policy, binding).withoutParams === 'refused'
  );
}

function isUnseen(
  snapshot: Snapshot,
  states: CallStates,
  { target }: Cell,
  turns: readonly Turn[],
): boolean {
  const { api, version } = target;
  const needsConversion =
    api.conversion &&
    (versionsNeedingConversion(snapshot, api).includes(version) ||
      turns.some((turn) => isCall(turn) && isSentConverted(turn.verdict, target)));
  const callees = [
    ...turns.filter(isCall).map(({ webhook }) => webhook),
    ...(needsConversion && hasConversion(api) ? [api] : []),
  ];
  return (
    unknownInputs(snapshot, CONFIGURATION_INPUTS).length > 0 ||
    turns.some(({ role }) => role === 'unknown') ||
    callees.some((callee) => (states.get(callee)?.status ?? 'unknown') === 'unknown')
  );
}

/** The one answer that the matrix, the findings, `coverage` and the simulator all give. */
export function outcomeOf(snapshot: Snapshot, cell: Cell): Outcome {
  const states = callStatesOf(snapshot);
  const policies = conversionFailure(snapshot, cell.target)
    ? policyStage(snapshot, states, cell.policies, cell.target)
    : sharedPolicyStage(snapshot, states, cell.policies);
  const walked = walk(snapshot, states, cell, policies);
  const { turns, refusals } = walked;
  if (refusals.length > 0) {
    return { result: 'refused', certain: refusals.some(({ certain }) => certain), ...walked };
  }
  const skipsAlways = [
    ...turns.filter(failsOpen).map(({ failsAlways }) => failsAlways),
    ...policies.skipsAlways,
  ];
  if (skipsAlways.length > 0) {
    return { result: 'unchecked', certain: skipsAlways.includes(true), ...walked };
  }
  const isUnknown = policies.needsParams || isUnseen(snapshot, states, cell, turns);
  return { result: isUnknown ? 'unknown' : 'admitted', certain: !isUnknown, ...walked };
}

export function isAlwaysRefused({ result, certain }: Outcome): boolean {
  return result === 'refused' && certain;
}
