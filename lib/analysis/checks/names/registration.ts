import { requirementsOf } from '@/lib/analysis/admission/labels';
import type { LabelSelector } from '@/lib/model/snapshot/objects';
import { backendUrl, type Webhook } from '@/lib/model/snapshot/snapshot';

function canonical(selector: LabelSelector): string[] {
  return requirementsOf(selector)
    .map(({ key, operator, values = [] }) => `${key} ${operator} ${values.toSorted().join()}`)
    .sort();
}

/** Equal for webhooks that send to one handler under the same selectors and conditions. */
export function registrationOf(webhook: Webhook): string {
  return JSON.stringify([
    webhook.type,
    backendUrl(webhook.backend),
    canonical(webhook.namespaceSelector),
    canonical(webhook.objectSelector),
    webhook.matchConditions.map(({ expression }) => expression).sort(),
  ]);
}
