// A guard as it is compared across clusters: without what rightly differs from one to the next.
import {
  guardKey,
  policyGuards,
  type GuardRef,
  type PolicyGuard,
} from '@/lib/analysis/admission/guards';
import { describeSelector, requirementsOf } from '@/lib/analysis/admission/labels';
import { describeParamKind } from '@/lib/analysis/health/param-kind';
import {
  AKS_ENFORCER,
  clusterProviderOf,
  policyProviderOf,
} from '@/lib/analysis/ownership/providers';
import { indexBy, sortBy, uniqueBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize, memoizeByText } from '@/lib/base/memoize';
import { oneLine } from '@/lib/base/words';
import { policyObjectFor } from '@/lib/model/snapshot/lookup';
import type { LabelRequirement, LabelSelector } from '@/lib/model/snapshot/objects';
import {
  refOf,
  type Configuration,
  type Criteria,
  type Policy,
  type Rule,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { FieldValue } from '@/lib/questions/changes/entry';
import { describeValue } from '@/lib/questions/changes/field-values';
import { webhookValues } from '@/lib/questions/changes/tracked-objects';

export interface Form {
  /** Equal for two guards that do not differ. */
  readonly signature: string;
  readonly fields: Readonly<Record<string, string>>;
}

/** One cluster's copy of a guard. */
export interface Copy {
  readonly ref: GuardRef;
  /** Unset for one that the cluster's provider installs, which is never a difference. */
  readonly form?: Form;
}

const AKS_EXCLUSION = 'kubernetes.azure.com/managedby!=aks';
const AKS_EXCLUSIONS = [AKS_EXCLUSION, 'control-plane!=true'];

function describeTerm(term: LabelRequirement): string {
  return describeSelector({ matchExpressions: [term] });
}

function sortedTerms(selector: LabelSelector): LabelRequirement[] {
  const terms = requirementsOf(selector).map((term) => ({
    ...term,
    values: term.values?.toSorted(),
  }));
  return sortBy(uniqueBy(terms, describeTerm), describeTerm);
}

function selectorText(selector: LabelSelector): string {
  return describeSelector({ matchExpressions: sortedTerms(selector) });
}

/** Away from AKS, an exclusion of `control-plane` alone is someone's own, and so counts. */
function withoutEnforcer(terms: LabelRequirement[], { object }: Configuration): LabelRequirement[] {
  const isEnforced =
    terms.some((term) => describeTerm(term) === AKS_EXCLUSION) ||
    object.metadata.managedFields?.some(({ manager }) => manager === AKS_ENFORCER);
  return isEnforced ? terms.filter((term) => !AKS_EXCLUSIONS.includes(describeTerm(term))) : terms;
}

function sortedRules(rules: readonly Rule[]): Rule[] {
  const sorted = rules.map(
    ({ apiGroups, apiVersions, resources, operations, scope, resourceNames }) => ({
      apiGroups: apiGroups.toSorted(),
      apiVersions: apiVersions.toSorted(),
      resources: resources.toSorted(),
      operations: operations.toSorted(),
      scope,
      ...(resourceNames && { resourceNames: resourceNames.toSorted() }),
    }),
  );
  return sortBy(sorted, (rule) => JSON.stringify(rule));
}

/** Most clusters of a fleet have the same forms, so they share them. */
const formFrom = memoizeByText(2000, (signature): Form => ({
  signature,
  fields: JSON.parse(signature),
}));

type Values = Readonly<Record<string, FieldValue | undefined>>;

function formWith(values: Values): Form {
  const fields = Object.entries(values).map(([field, value]) => [field, describeValue(value)]);
  return formFrom(JSON.stringify(Object.fromEntries(fields)));
}

function formOf(webhook: Webhook, configuration: Configuration): Form {
  const values = webhookValues({
    ...webhook,
    rules: sortedRules(webhook.rules),
    namespaceSelector: {
      matchExpressions: withoutEnforcer(sortedTerms(webhook.namespaceSelector), configuration),
    },
    objectSelector: { matchExpressions: sortedTerms(webhook.objectSelector) },
    matchConditions: sortBy(webhook.matchConditions, ({ expression }) => expression),
  });
  return formWith(values);
}

function criteriaValues(prefix: string, criteria: Criteria): Values {
  const { rules, excludeRules = [], matchPolicy, namespaceSelector, objectSelector } = criteria;
  const rulesValue = (some: readonly Rule[]): Rule[] | undefined =>
    some.length > 0 ? sortedRules(some) : undefined;
  return {
    [`${prefix}.resourceRules`]: rulesValue(rules),
    [`${prefix}.excludeResourceRules`]: rulesValue(excludeRules),
    [`${prefix}.matchPolicy`]: matchPolicy,
    [`${prefix}.namespaceSelector`]: selectorText(namespaceSelector),
    [`${prefix}.objectSelector`]: selectorText(objectSelector),
  };
}

/** Messages decide nothing, so they are left out. So are all these fields where they were not recorded. */
function logicValues({
  subject: { logic, paramKind },
  binding: { paramRef },
}: PolicyGuard): Values {
  if (!logic) return {};
  const { name, namespace, selector, parameterNotFoundAction } = paramRef ?? {};
  return {
    validations: logic.validations
      .map(({ expression }) => oneLine(expression))
      .sort()
      .join('; '),
    mutations: logic.mutations
      .map((each) => oneLine((each.applyConfiguration ?? each.jsonPatch)?.expression ?? ''))
      .join('; '),
    variables: logic.variables
      .map(({ name, expression }) => `${name} = ${oneLine(expression)}`)
      .join('; '),
    paramKind: paramKind && describeParamKind(paramKind),
    paramRef: [namespace, name, selector && selectorText(selector)].filter(Boolean).join('/'),
    parameterNotFoundAction,
  };
}

function formOfPolicy(guard: PolicyGuard): Form {
  const { subject: policy, binding } = guard;
  return formWith({
    policyName: policy.name,
    validationActions: binding.actions.toSorted().join(', '),
    failurePolicy: policy.failurePolicy,
    ...criteriaValues('matchConstraints', policy),
    ...criteriaValues('matchResources', binding),
    matchConditions: policy.matchConditions
      .map(({ expression }) => expression)
      .sort()
      .join(' && '),
    ...logicValues(guard),
  });
}

const copiesOf = memoize((configuration: Configuration): Copy[] =>
  configuration.webhooks.map((webhook) => ({
    ref: refOf(webhook),
    form: clusterProviderOf(configuration) ? undefined : formOf(webhook, configuration),
  })),
);

const copiesOfPolicy = memoize((policy: Policy): Copy[] =>
  policyGuards(policy).map((guard) => ({ ref: guard.ref, form: formOfPolicy(guard) })),
);

/** By `guardKey`. A policy with no binding does nothing, and so counts as absent. */
export const copiesIn = derived((snapshot: Snapshot): ReadonlyMap<string, Copy> => {
  const ofPolicies = snapshot.policies.flatMap((policy) =>
    policyProviderOf(policyObjectFor(snapshot, policy))
      ? policyGuards(policy).map(({ ref }) => ({ ref }))
      : copiesOfPolicy(policy),
  );
  return indexBy([...snapshot.configurations.flatMap(copiesOf), ...ofPolicies], ({ ref }) =>
    guardKey(ref),
  );
});
