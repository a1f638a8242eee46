import { describeSelector } from '@/lib/analysis/admission/labels';
import { bundleFingerprint } from '@/lib/analysis/health/ca-bundle';
import { CA_BUNDLE_FIELD, type ManagedField } from '@/lib/analysis/ownership/field-managers';
import { ownerName } from '@/lib/analysis/ownership/owners';
import { indexBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import type { InputName } from '@/lib/model/snapshot/inputs';
import {
  backendUrl,
  type Configuration,
  type Criteria,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

export type Field = ManagedField & { readonly value: string };

/** An object as the values that are worth a line in the timeline. */
export interface Described {
  readonly kind: string;
  readonly name: string;
  readonly input: InputName;
  readonly fields: readonly Field[];
  readonly configuration?: Configuration;
}

function fieldsFrom(
  values: Readonly<Record<string, string | undefined>>,
  webhook?: string,
): Field[] {
  return Object.entries(values).flatMap(([field, value]) =>
    value ? [{ webhook, field, value }] : [],
  );
}

function criteriaValues({
  rules,
  matchPolicy,
  namespaceSelector,
  objectSelector,
}: Criteria): Record<string, string> {
  return {
    rules: rules
      .map(
        (rule) =>
          `${rule.operations.join()} ${rule.resources.join()} in ${rule.apiGroups.join() || 'core'} ${rule.apiVersions.join()}, scope ${rule.scope}`,
      )
      .join('; '),
    matchPolicy,
    namespaceSelector: describeSelector(namespaceSelector),
    objectSelector: describeSelector(objectSelector),
  };
}

/** A webhook's settings as text, by field. */
export function webhookValues(webhook: Webhook): Record<string, string | undefined> {
  return {
    ...criteriaValues(webhook),
    matchConditions: webhook.matchConditions.map(({ expression }) => expression).join(' && '),
    failurePolicy: webhook.failurePolicy,
    timeoutSeconds: String(webhook.timeoutSeconds),
    sideEffects: webhook.sideEffects,
    reinvocationPolicy: webhook.reinvocationPolicy,
    [`clientConfig.${webhook.backend.service ? 'service' : 'url'}`]: backendUrl(webhook.backend),
  };
}

function webhookFields(webhook: Webhook): Field[] {
  const name = webhook.webhook;
  const bundle = bundleFingerprint(webhook.backend.caBundle);
  return fieldsFrom({ name, ...webhookValues(webhook), [CA_BUNDLE_FIELD]: bundle }, name);
}

const describeConfiguration = memoize((configuration: Configuration): Described => ({
  kind: configuration.object.kind,
  name: configuration.name,
  input: `${configuration.type}webhookconfigurations`,
  configuration,
  fields: [
    ...fieldsFrom({
      'metadata.ownerReferences': configuration.object.metadata.ownerReferences
        ?.map(ownerName)
        .join(', '),
    }),
    ...configuration.webhooks.flatMap(webhookFields),
  ],
}));

function describeAll(snapshot: Snapshot): Described[] {
  const crds = snapshot.resources
    .filter(({ origin }) => origin === 'custom')
    .map(({ name, versions, conversion }): Described => ({
      kind: 'CustomResourceDefinition',
      name,
      input: 'customresourcedefinitions',
      fields: fieldsFrom({
        versions: versions
          .map(
            (each) =>
              `${each.name}${each.storage ? ' (storage)' : ''}${each.served ? '' : ' (not served)'}`,
          )
          .join(', '),
        conversion:
          conversion && `${backendUrl(conversion)} ${bundleFingerprint(conversion.caBundle)}`,
      }),
    }));
  const policies = snapshot.policies.map((policy): Described => ({
    kind: policy.type === 'mutating' ? 'MutatingAdmissionPolicy' : 'ValidatingAdmissionPolicy',
    name: policy.name,
    input: `${policy.type}admissionpolicies`,
    fields: fieldsFrom({
      ...criteriaValues(policy),
      bindings: policy.bindings.map(({ name, actions }) => `${name} ${actions.join()}`).join(', '),
    }),
  }));
  return [...snapshot.configurations.map(describeConfiguration), ...crds, ...policies];
}

export const describedIn = derived((snapshot: Snapshot) =>
  indexBy(describeAll(snapshot), ({ kind, name }) => `${kind}/${name}`),
);
