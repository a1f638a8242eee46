// A webhook as it is compared across clusters: without what rightly differs from one to the next.
import { describeSelector, requirementsOf } from '@/lib/analysis/admission/labels';
import { AKS_ENFORCER, clusterProviderOf } from '@/lib/analysis/ownership/providers';
import { indexBy, sortBy, uniqueBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize, memoizeByText } from '@/lib/base/memoize';
import type { LabelRequirement, LabelSelector } from '@/lib/model/snapshot/objects';
import {
  refOf,
  webhookKey,
  type Configuration,
  type Rule,
  type Snapshot,
  type Webhook,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import { describeValue } from '@/lib/questions/changes/field-values';
import { webhookValues } from '@/lib/questions/changes/tracked-objects';

export interface Form {
  /** Equal for two webhooks that do not differ. */
  readonly signature: string;
  readonly fields: Readonly<Record<string, string>>;
}

/** One cluster's copy of a webhook. */
export interface Copy {
  readonly ref: WebhookRef;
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

/** Away from AKS, an exclusion of `control-plane` alone is someone's own, and so counts. */
function withoutEnforcer(terms: LabelRequirement[], { object }: Configuration): LabelRequirement[] {
  const isEnforced =
    terms.some((term) => describeTerm(term) === AKS_EXCLUSION) ||
    object.metadata.managedFields?.some(({ manager }) => manager === AKS_ENFORCER);
  return isEnforced ? terms.filter((term) => !AKS_EXCLUSIONS.includes(describeTerm(term))) : terms;
}

function sortedRules(rules: readonly Rule[]): Rule[] {
  const sorted = rules.map(({ apiGroups, apiVersions, resources, operations, scope }) => ({
    apiGroups: apiGroups.toSorted(),
    apiVersions: apiVersions.toSorted(),
    resources: resources.toSorted(),
    operations: operations.toSorted(),
    scope,
  }));
  return sortBy(sorted, (rule) => JSON.stringify(rule));
}

/** Most clusters of a fleet have the same forms, so they share them. */
const formFrom = memoizeByText(2000, (signature): Form => ({
  signature,
  fields: JSON.parse(signature),
}));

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
  const fields = Object.entries(values).map(([field, value]) => [field, describeValue(value)]);
  return formFrom(JSON.stringify(Object.fromEntries(fields)));
}

const copiesOf = memoize((configuration: Configuration): Copy[] =>
  configuration.webhooks.map((webhook) => ({
    ref: refOf(webhook),
    form: clusterProviderOf(configuration) ? undefined : formOf(webhook, configuration),
  })),
);

/** By `webhookKey`. */
export const copiesIn = derived(({ configurations }: Snapshot): ReadonlyMap<string, Copy> =>
  indexBy(configurations.flatMap(copiesOf), ({ ref }) => webhookKey(ref)),
);
