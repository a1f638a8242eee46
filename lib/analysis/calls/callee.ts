import { policyGuards, webhookGuard, type Guard } from '@/lib/analysis/admission/guards';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import {
  backendUrl,
  webhookKey,
  type ApiResource,
  type Backend,
  type Policy,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import type { Counters } from '@/lib/model/snapshot/traffic';

/** What the API server calls: an admission webhook, a resource's conversion webhook, or a policy. */
export type Callee = Remote | Policy;
/** A callee that has a backend. */
export type Remote = Webhook | Converted;
export type Converted = ApiResource & { readonly conversion: Backend };

export function isWebhook(callee: Callee): callee is Webhook {
  return 'webhook' in callee;
}

export function isPolicy(callee: Callee): callee is Policy {
  return 'bindings' in callee;
}

export function isRemote(callee: Callee): callee is Remote {
  return !isPolicy(callee);
}

export function hasConversion(api: ApiResource): api is Converted {
  return api.conversion !== undefined;
}

export const remoteCallees = derived(({ webhooks, resources }: Snapshot): readonly Remote[] => [
  ...webhooks,
  ...resources.filter(hasConversion),
]);

export function backendOfCallee(callee: Remote): Backend {
  return isWebhook(callee) ? callee.backend : callee.conversion;
}

/** None for a conversion. */
export function guardsOfCallee(callee: Callee): readonly Guard[] {
  if (isPolicy(callee)) return policyGuards(callee);
  return isWebhook(callee) ? [webhookGuard(callee)] : [];
}

export function nameOfCallee(callee: Callee): string {
  if (isWebhook(callee)) return callee.webhook;
  return `${isPolicy(callee) ? 'the policy' : 'the conversion webhook of'} ${callee.name}`;
}

export function calleeKey(callee: Callee): string {
  if (isWebhook(callee)) return webhookKey(callee);
  return `${isPolicy(callee) ? `${callee.type}-policy` : 'conversion'}:${callee.name}`;
}

export function countedAs(callee: Remote): Pick<Counters, 'type' | 'name'> {
  return isWebhook(callee)
    ? { type: callee.type, name: callee.webhook }
    : { type: 'conversion', name: callee.name };
}

export function failsOpen(callee: Callee): boolean {
  return 'failurePolicy' in callee && callee.failurePolicy === 'Ignore';
}

/** Those that some request is sent to. */
export const webhooksInUse = derived((snapshot: Snapshot): readonly Webhook[] =>
  snapshot.webhooks.filter((webhook) => callsOf(snapshot, webhook).length > 0),
);

export function calleesInUse(snapshot: Snapshot): Remote[] {
  return [...webhooksInUse(snapshot), ...snapshot.resources.filter(hasConversion)];
}

/** Errors and counters give a webhook's name alone, so each name may stand for several. */
export const webhooksByName = derived((snapshot: Snapshot) =>
  groupBy(webhooksInUse(snapshot), ({ webhook }) => webhook),
);

function connectionOf(backend: Backend): string {
  return `${backendUrl(backend).split('/')[2]} ${backend.caBundle}`;
}

const calleesByConnection = derived((snapshot: Snapshot) =>
  groupBy(calleesInUse(snapshot), (each) => connectionOf(backendOfCallee(each))),
);

/** All that are called at the same host and port, and with the same caBundle. */
export function onConnection(snapshot: Snapshot, backend: Backend): readonly Remote[] {
  return calleesByConnection(snapshot).get(connectionOf(backend)) ?? [];
}
