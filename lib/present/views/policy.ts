import { countersOfGuard, policyGuards, type PolicyGuard } from '@/lib/analysis/admission/guards';
import { describeSelector, selectsEverything } from '@/lib/analysis/admission/labels';
import { describeCallState } from '@/lib/analysis/calls/describe';
import { namespacesOf, resourcesOf, type BlastRadius } from '@/lib/analysis/coverage/blast-radius';
import { policyReachOf } from '@/lib/analysis/coverage/policy-reach';
import { describeParamKind } from '@/lib/analysis/health/param-kind';
import { enforcementNow } from '@/lib/analysis/outcome/misconfigured-policies';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { unique } from '@/lib/base/collections';
import { listOf, nearMatches, sentences } from '@/lib/base/words';
import { MAX_EXPRESSIONS } from '@/lib/model/inputs/trimming';
import { links } from '@/lib/model/links/links';
import { intervalsOf, totalOf } from '@/lib/model/snapshot/call-counts';
import { describeParamDependence, type Enforcement } from '@/lib/model/snapshot/enforcement';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS, POLICY_INPUTS, REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import {
  provesAbsence,
  refOf,
  unknownInputs,
  webhookKey,
  type Policy,
  type Snapshot,
  type Webhook,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import { migrationOf, type Migration } from '@/lib/questions/migration/migration';
import { countingOf } from '@/lib/questions/traffic/counting';
import { summarize, type FindingSummary } from './finding-summary';
import { selectorsOf, type Selectors } from './guarded';
import type { Missing } from './missing';
import { optionalText, subjectName, typesFor, webhookType } from './parameters';
import { findingsOnPolicy, knowsBindings } from './policies';
import { defineView } from './view';

/** Failed validations, by what the binding did about them. */
export interface FailedValidations {
  readonly denied: number;
  readonly audited: number;
  readonly warned: number;
  /** Those that passed only because the binding lacks Deny. */
  readonly wouldDeny: number;
}

export interface BindingDetails extends Enforcement {
  readonly name: string;
  readonly selectors: Selectors;
  readonly resources: BlastRadius['resources'];
  /** Empty if it reaches nothing in a namespace. */
  readonly namespaces: string;
  /** Its paramRef in words. Empty if the policy takes no parameters. */
  readonly parameters: string;
  /** What happens without them. */
  readonly dependence?: string;
  /** Unset where they are not counted, which is not the same as none. */
  readonly counts?: FailedValidations;
}

export interface PolicyDetails extends Omit<Policy, 'bindings' | 'paramKind'> {
  readonly paramKind?: string;
  /** Why the API server cannot evaluate it, if so. */
  readonly trouble: string;
  /** How many of each list in `logic` are kept. */
  readonly maxExpressions: number;
  readonly selectors: Selectors;
  /** Unset when the bindings could not be read. */
  readonly bindings?: readonly BindingDetails[];
  readonly findings: readonly FindingSummary[];
  /** Set when the link names a webhook that exists. */
  readonly migration?: Migration;
}

export interface PolicyView {
  /** A mutating and a validating policy may share a name. */
  readonly namesakes: readonly PolicyDetails[];
  /** The keys of the webhooks that can be put beside it. */
  readonly webhooks: readonly string[];
  readonly beside?: WebhookRef;
  /** Why the webhook that the link names is not shown. */
  readonly besideProblem?: string;
  /** Why something could be covered, and still not be listed. */
  readonly unread: string;
  /** What the bindings' counts rest on, or why there are none. */
  readonly counting: string;
}

const NAMED_NAMESPACES = 12;

function describeNamespaces(snapshot: Snapshot, guard: PolicyGuard): string {
  if (selectsEverything(guard.namespaceSelector)) return 'Every namespace';
  if (!provesAbsence(snapshot, 'namespaces')) {
    return 'Unknown: the namespaces have not all been read.';
  }
  const names = namespacesOf(snapshot, guard);
  return listOf(names, NAMED_NAMESPACES) || 'No namespace matches its selectors.';
}

function describeParamRef({ subject: { paramKind }, binding: { paramRef } }: PolicyGuard): string {
  if (!paramKind) return '';
  if (!paramRef) return 'None: it has no paramRef, so params is null.';
  const { name, namespace, selector = {}, parameterNotFoundAction = 'Deny' } = paramRef;
  const which = name ?? `objects that match ${describeSelector(selector) || 'any labels'}`;
  const where = namespace ? ` in ${namespace}` : '';
  return `${paramKind.kind} ${which}${where}; parameterNotFoundAction: ${parameterNotFoundAction}`;
}

function countsOf({ traffic }: Snapshot, guard: PolicyGuard): FailedValidations | undefined {
  const counters = countersOfGuard(guard);
  if (!counters || !traffic?.since || !['synced', 'stale'].includes(traffic.state)) {
    return undefined;
  }
  const intervals = intervalsOf(traffic, counters, Date.parse(traffic.since));
  if (intervals.length === 0 && traffic.truncated) return undefined;
  const { calls, denied, audited = 0, warned = 0 } = totalOf(intervals);
  return { denied, audited, warned, wouldDeny: calls - denied };
}

function bindingDetails(snapshot: Snapshot, guard: PolicyGuard): BindingDetails {
  const { subject: policy, binding } = guard;
  const cells = policyReachOf(snapshot, policy)
    .filter(({ guards }) => guards.includes(guard))
    .map(({ cell }) => cell);
  const isNamespaced = cells.some(({ target }) => target.api.namespaced);
  return {
    name: binding.name,
    ...enforcementNow(snapshot, guard),
    selectors: selectorsOf(binding),
    resources: resourcesOf(cells),
    namespaces: isNamespaced ? describeNamespaces(snapshot, guard) : '',
    parameters: describeParamRef(guard),
    dependence: describeParamDependence(policy, binding),
    counts: countsOf(snapshot, guard),
  };
}

function detailsOf(analysis: Analysis, policy: Policy, beside?: Webhook): PolicyDetails {
  const { snapshot } = analysis;
  const isKnown = knowsBindings(snapshot, policy);
  return {
    ...policy,
    paramKind: policy.paramKind && describeParamKind(policy.paramKind),
    trouble: describeCallState(snapshot, policy),
    maxExpressions: MAX_EXPRESSIONS,
    selectors: selectorsOf(policy),
    bindings: isKnown
      ? policyGuards(policy).map((guard) => bindingDetails(snapshot, guard))
      : undefined,
    findings: findingsOnPolicy(analysis, policy).map(summarize),
    migration: beside && isKnown ? migrationOf(snapshot, beside, policy) : undefined,
  };
}

function missingPolicy(snapshot: Snapshot, name: string): Missing {
  const unread = describeUnknownInputs(unknownInputs(snapshot, POLICY_INPUTS));
  const bound = snapshot.policies.filter(({ bindings }) =>
    bindings.some((each) => each.name === name),
  );
  const similar = nearMatches(
    name,
    snapshot.policies.map((each) => each.name),
  );
  return {
    missing: unread ? 'Policy not known' : 'No such policy',
    explanation:
      unread ||
      `No admission policy is called "${name}" now. It may have been removed or renamed, or be in another cluster.`,
    suggestions: [
      ...unique([...bound.map((each) => each.name), ...similar]).map((label) => ({
        label,
        href: links.policy(label),
      })),
      { label: 'All policies', href: links.policies() },
      { label: 'What changed', href: links.changes() },
    ],
  };
}

/** `wanted` is a webhook's name, or its key where several have that name. */
function findBeside(snapshot: Snapshot, wanted: string): { beside?: Webhook; problem?: string } {
  const [beside, ...others] = snapshot.webhooks.filter(
    (each) => each.webhook === wanted || webhookKey(each) === wanted,
  );
  if (others.length > 0) return { problem: `Several webhooks are called "${wanted}". Choose one.` };
  if (beside) return { beside };
  const unread = describeUnknownInputs(unknownInputs(snapshot, CONFIGURATION_INPUTS));
  return { problem: unread || `No webhook is called "${wanted}" now.` };
}

export const policyView = defineView({
  parameters: { name: subjectName, type: webhookType, beside: optionalText },
  needsAnyOf: [],
  build({ analysis }, { name, type, beside: wanted }): PolicyView | Missing {
    const { snapshot } = analysis;
    const namesakes = snapshot.policies.filter(
      (each) => each.name === name && typesFor(type).includes(each.type),
    );
    if (namesakes.length === 0) return missingPolicy(snapshot, name);
    const { beside, problem } = wanted ? findBeside(snapshot, wanted) : {};
    return {
      namesakes: namesakes.map((policy) => detailsOf(analysis, policy, beside)),
      webhooks: snapshot.webhooks.map(webhookKey),
      beside: beside && refOf(beside),
      besideProblem: problem,
      counting: countingOf(snapshot).message,
      unread: sentences(
        !snapshot.complete && 'Only what these manifests hold is counted.',
        describeUnknownInputs(unknownInputs(snapshot, REQUIRED_INPUTS)),
      ),
    };
  },
});
