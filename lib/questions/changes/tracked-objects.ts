// Each kind of object as the values that are worth a line in the timeline.
import { describeSelector } from '@/lib/analysis/admission/labels';
import { bundleFingerprint } from '@/lib/analysis/health/ca-bundle';
import { CA_BUNDLE_FIELD, type ManagedField } from '@/lib/analysis/ownership/field-managers';
import { ownerName } from '@/lib/analysis/ownership/owners';
import type { InputName } from '@/lib/model/snapshot/inputs';
import {
  backendUrl,
  type ApiResource,
  type Configuration,
  type Policy,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { FieldValue } from './entry';

export type Field = ManagedField & { readonly value: FieldValue };
type Values = Readonly<Record<string, FieldValue | undefined>>;

export interface TrackedObject {
  readonly kind: string;
  readonly name: string;
  /** What its fields are read from. */
  readonly inputs: readonly InputName[];
  readonly fields: readonly Field[];
  readonly configuration?: Configuration;
}

function fieldsFrom(values: Values, webhook?: string): Field[] {
  return Object.entries(values).flatMap(([field, value]) =>
    value ? [{ webhook, field, value }] : [],
  );
}

function guardValues(guard: Webhook | Policy): Values {
  return {
    rules: guard.rules.length > 0 ? guard.rules : undefined,
    matchPolicy: guard.matchPolicy,
    namespaceSelector: describeSelector(guard.namespaceSelector),
    objectSelector: describeSelector(guard.objectSelector),
    matchConditions: guard.matchConditions.map(({ expression }) => expression).join(' && '),
    failurePolicy: guard.failurePolicy,
  };
}

/** A webhook's settings, by field. */
export function webhookValues(webhook: Webhook): Values {
  return {
    ...guardValues(webhook),
    timeoutSeconds: webhook.timeoutSeconds,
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

export function trackedConfiguration(configuration: Configuration): TrackedObject {
  const { kind, metadata } = configuration.object;
  return {
    kind,
    name: configuration.name,
    inputs: [`${configuration.type}webhookconfigurations`],
    configuration,
    fields: [
      ...fieldsFrom({
        'metadata.ownerReferences': metadata.ownerReferences?.map(ownerName).join(', '),
      }),
      ...configuration.webhooks.flatMap(webhookFields),
    ],
  };
}

export function trackedCrd({
  name,
  origin,
  versions,
  conversion,
}: ApiResource): TrackedObject | undefined {
  if (origin !== 'custom') return undefined;
  return {
    kind: 'CustomResourceDefinition',
    name,
    inputs: ['customresourcedefinitions'],
    fields: fieldsFrom({
      versions: versions.map(({ name, served, storage }) => ({ name, served, storage })),
      conversion:
        conversion && `${backendUrl(conversion)} ${bundleFingerprint(conversion.caBundle)}`,
    }),
  };
}

export function trackedPolicy(policy: Policy): TrackedObject {
  return {
    kind: policy.type === 'mutating' ? 'MutatingAdmissionPolicy' : 'ValidatingAdmissionPolicy',
    name: policy.name,
    inputs: [`${policy.type}admissionpolicies`, `${policy.type}admissionpolicybindings`],
    fields: fieldsFrom({
      ...guardValues(policy),
      bindings: policy.bindings.map(({ name, actions }) => `${name} ${actions.join()}`).join(', '),
    }),
  };
}
