// Anyone who may write an Event can put any text in it, so an error counts only against a guard
// that could have given it.
import { selects } from '@/lib/analysis/admission/labels';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { derived } from '@/lib/base/derived';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Criteria, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import type { Rejection } from './rejections';

const calledResources = derived(
  (snapshot: Snapshot, webhook: Webhook) =>
    new Set(callsOf(snapshot, webhook).map(({ cell }) => cell.target.api.name)),
);

/** A namespace that is not named, or was not read, may be selected. */
export function maySelectNamespace(
  snapshot: Snapshot,
  { namespaceSelector }: Criteria,
  namespace = '',
): boolean {
  const labels = lookup(snapshot).namespaces.get(namespace)?.metadata.labels;
  return !labels || selects(namespaceSelector, { labels }) === true;
}

/** Without the resource, the namespace is only that of whoever reported the error. */
export function selectsNamespaceOf(
  snapshot: Snapshot,
  criteria: Criteria,
  { resource, namespace }: Rejection,
): boolean {
  return !resource || maySelectNamespace(snapshot, criteria, namespace);
}

/** Whether the webhook, as it is now, would be called for that request. */
export function isCalledFor(snapshot: Snapshot, webhook: Webhook, rejection: Rejection): boolean {
  const called = calledResources(snapshot, webhook);
  const { resource } = rejection;
  // A namespaced object's write also updates the status of a ResourceQuota that counts it.
  const isNamed =
    !resource || called.has(resource.name) || (resource.namespaced && updatesQuota(webhook));
  return isNamed && selectsNamespaceOf(snapshot, webhook, rejection);
}

function updatesQuota({ rules }: Webhook): boolean {
  return rules.some(({ resources }) => resources.some((each) => /^resourcequotas\//.test(each)));
}
