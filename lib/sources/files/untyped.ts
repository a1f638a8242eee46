// Go's client leaves apiVersion and kind off the objects that it lists, and collectors such as
// OpenShift Insights save them like that.
import { isRecord } from '@/lib/base/collections';
import { INPUT_KINDS, type ObjectInput } from '@/lib/model/snapshot/inputs';

/** Of a value that has not been checked yet. Empty if it has none. */
export function metadataOf(value: unknown): Record<string, unknown> {
  return isRecord(value) && isRecord(value.metadata) ? value.metadata : {};
}

/** Whether an API server has held it. */
export function wasStored(value: unknown): boolean {
  const { uid, resourceVersion, creationTimestamp } = metadataOf(value);
  return Boolean(uid ?? resourceVersion ?? creationTimestamp);
}

export function isUntyped(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && wasStored(value) && !value.kind && !('items' in value);
}

function inputByFields({ webhooks, spec }: Record<string, unknown>): ObjectInput | undefined {
  if (Array.isArray(webhooks)) {
    // The API server defaults this field in every mutating webhook.
    const mutates = webhooks.some((each) => isRecord(each) && 'reinvocationPolicy' in each);
    return mutates ? 'mutatingwebhookconfigurations' : 'validatingwebhookconfigurations';
  }
  const isCrd = isRecord(spec) && isRecord(spec.names) && 'group' in spec && 'scope' in spec;
  return isCrd ? 'customresourcedefinitions' : undefined;
}

/** Gives a webhook configuration or a CRD its type. Other kinds cannot be told apart safely. */
export function withType(value: Record<string, unknown>): object | undefined {
  const input = inputByFields(value);
  if (!input) return undefined;
  const { group, kind } = INPUT_KINDS[input];
  const isLegacy = isRecord(value.spec) && 'version' in value.spec;
  const apiVersion = value.apiVersion || `${group}/${isLegacy ? 'v1beta1' : 'v1'}`;
  return { ...value, apiVersion, kind };
}
