import { callsOf } from '@/lib/analysis/coverage/coverage';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { ApiResource, Backend, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';

/** What the API server calls: an admission webhook, or the conversion webhook of a resource. */
export type Callee = Webhook | Converted;
export type Converted = ApiResource & { readonly conversion: Backend };

export function isWebhook(callee: Callee): callee is Webhook {
  return 'webhook' in callee;
}

export function hasConversion(api: ApiResource): api is Converted {
  return api.conversion !== undefined;
}

export const convertedResources = derived(({ resources }: Snapshot) =>
  resources.filter(hasConversion),
);

export function backendOfCallee(callee: Callee): Backend {
  return isWebhook(callee) ? callee.backend : callee.conversion;
}

export function nameOfCallee(callee: Callee): string {
  return isWebhook(callee) ? callee.webhook : `the conversion webhook of ${callee.name}`;
}

/** Errors and counters give a webhook's name alone, so each name may stand for several. */
export const webhooksByName = derived((snapshot: Snapshot) =>
  groupBy(
    snapshot.webhooks.filter((webhook) => callsOf(snapshot, webhook).length > 0),
    ({ webhook }) => webhook,
  ),
);
