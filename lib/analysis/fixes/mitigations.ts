// Which steps let refused requests through, and in what order. Incidents and triage both ask here.
import type { PolicyGuard } from '@/lib/analysis/admission/guards';
import { isFailedCall, type Cause } from '@/lib/analysis/errors/causes';
import { clusterProviderOf } from '@/lib/analysis/ownership/providers';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import {
  backendName,
  type Policy,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { EngineObject } from './engine-commands';
import type { FixContext } from './fix';
import { bindingStep, engineStep, policyFailOpenStep } from './policy-steps';
import type { Step } from './steps';
import { deletionStep, failOpenStep } from './webhook-steps';

/** What refuses the requests. */
export interface Obstacles {
  /** Those that deny. */
  readonly bindings?: readonly PolicyGuard[];
  readonly engineObjects?: readonly EngineObject[];
  /** Those that cannot be evaluated. */
  readonly policies?: readonly Policy[];
  readonly webhooks?: readonly { readonly webhook: Webhook; readonly cause: Cause }[];
  /** Builds the exclusion from these webhooks. Only the caller knows which namespaces to offer. */
  readonly exclude?: (webhooks: readonly Webhook[]) => Step | undefined;
}

/** The webhook is at fault, but no failurePolicy covers these. */
const UNCOVERED_FAULTS: readonly Cause[] = [
  'patch-failed',
  'patch-not-allowed',
  'immutable-field-mutated',
  'request-timeout',
];

const failingOpenHelps = (cause: Cause): boolean =>
  isFailedCall(cause) || cause === 'condition-error';

/** A webhook that does its job is never offered for deletion. */
const deletionHelps = (cause: Cause): boolean =>
  failingOpenHelps(cause) || UNCOVERED_FAULTS.includes(cause);

function isChangeable(snapshot: Snapshot, webhook: Webhook): boolean {
  return !clusterProviderOf(configurationFor(snapshot, webhook));
}

/** A request stops at its first failed call, so a failed call brings in its backend's other `Fail` webhooks. */
function webhooksToChange(
  snapshot: Snapshot,
  blamed: NonNullable<Obstacles['webhooks']>,
): Webhook[] {
  const changeable = blamed.filter(({ webhook }) => isChangeable(snapshot, webhook));
  const down = changeable
    .filter(({ cause }) => isFailedCall(cause))
    .map(({ webhook }) => backendName(webhook.backend));
  const isInTheWay = (each: Webhook): boolean =>
    changeable.some(({ webhook }) => webhook === each) ||
    (each.failurePolicy === 'Fail' && down.includes(backendName(each.backend)));
  return snapshot.webhooks.filter((each) => isInTheWay(each) && isChangeable(snapshot, each));
}

/** Safest first: one rule, then a guard while it fails, then some namespaces, and last the whole guard. */
export function mitigationSteps(
  context: FixContext,
  { bindings = [], engineObjects = [], policies = [], webhooks = [], exclude }: Obstacles,
): Step[] {
  const { snapshot } = context;
  const all = webhooksToChange(snapshot, webhooks);
  const where = (helps: (cause: Cause) => boolean): Webhook[] =>
    webhooksToChange(
      snapshot,
      webhooks.filter(({ cause }) => helps(cause)),
    );
  return [
    ...bindings.map((guard) => bindingStep(context, guard)),
    engineStep(context, engineObjects),
    ...policies.map((policy) => policyFailOpenStep(context, policy)),
    failOpenStep(context, where(failingOpenHelps)),
    all.length > 0 ? exclude?.(all) : undefined,
    deletionStep(context, where(deletionHelps)),
  ].filter((step) => step !== undefined);
}
