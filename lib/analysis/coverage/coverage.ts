import { indexByRules } from '@/lib/analysis/admission/candidates';
import { endpointsOf, type Endpoint } from '@/lib/analysis/admission/endpoints';
import { webhookExemption } from '@/lib/analysis/admission/exemptions';
import { matchPolicy } from '@/lib/analysis/admission/match-policy';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { mayBeCalled, type Reason, type Verdict } from '@/lib/analysis/admission/verdict';
import { groupBy, unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { resultKeeper } from '@/lib/base/memoize';
import type { Operation } from '@/lib/model/snapshot/objects';
import type {
  ApiResource,
  Policy,
  PolicyBinding,
  Snapshot,
  Webhook,
} from '@/lib/model/snapshot/snapshot';
import { areSiblings, selectsAllOf } from './siblings';

/** The part that a webhook or policy plays for all the requests of a cell. */
export type Role =
  'direct' | 'equivalent' | 'conditional' | 'bypassed' | 'refused' | 'unknown' | 'skipped';

export interface WebhookEntry {
  readonly webhook: Webhook;
  readonly verdict: Verdict;
  readonly role: Role;
}

export interface PolicyEntry {
  readonly policy: Policy;
  readonly binding: PolicyBinding;
  readonly verdict: Verdict;
  readonly role: Role;
}

/** All the requests of one operation on one endpoint. */
export interface Cell {
  readonly endpoint: Endpoint;
  readonly operation: Operation;
  /** In call order. Those whose rules are about something else are left out. */
  readonly webhooks: readonly WebhookEntry[];
  readonly policies: readonly PolicyEntry[];
}

const UNRELATED: readonly Reason[] = ['exempt', 'no-rules', 'resource', 'subresource', 'operation'];

function roleOf(verdict: Verdict): Role {
  const { outcome, reason } = verdict;
  if (outcome === 'called') return reason === 'equivalent' ? 'equivalent' : 'direct';
  if (outcome === 'skipped') return 'skipped';
  if (mayBeCalled(verdict)) return 'conditional';
  return outcome === 'refused' || reason === 'match-condition-error' ? 'refused' : 'unknown';
}

export function isCall({ role }: { readonly role: string }): boolean {
  return role === 'direct' || role === 'equivalent' || role === 'conditional';
}

export function isEnforced({ policy, binding }: PolicyEntry): boolean {
  return policy.type === 'mutating' || binding.actions.includes('Deny');
}

/** Whether this entry is called for every request of its cell that `webhook` would want. */
export function seesRequestsOf(entry: WebhookEntry, webhook: Webhook): boolean {
  return entry.role === 'conditional' ? selectsAllOf(entry.webhook, webhook) : isCall(entry);
}

/** One Exact webhook per version is a sound design: a gap exists only where no sibling fills it. */
function markBypassed(entries: readonly WebhookEntry[]): WebhookEntry[] {
  const hasSibling = ({ webhook }: WebhookEntry): boolean =>
    entries.some((other) => areSiblings(other.webhook, webhook) && seesRequestsOf(other, webhook));
  return entries.map((entry) =>
    entry.verdict.reason === 'exact-version' && !hasSibling(entry)
      ? { ...entry, role: 'bypassed' }
      : entry,
  );
}

const candidatesIn = derived((snapshot: Snapshot) => ({
  webhooksFor: indexByRules(snapshot.webhooks),
  policiesFor: indexByRules(snapshot.policies),
}));

const isRelated = ({ verdict }: { verdict: Verdict }): boolean =>
  !UNRELATED.includes(verdict.reason);

function cellAmong(
  candidates: { webhooks: readonly Webhook[]; policies: readonly Policy[] },
  request: AdmissionRequest,
  snapshot: Snapshot,
): Cell {
  const webhooks = candidates.webhooks.map((webhook) => {
    const verdict = matchWebhook(webhook, request, snapshot);
    return { webhook, verdict, role: roleOf(verdict) };
  });
  const policies = candidates.policies.flatMap((policy) =>
    policy.bindings.map((binding) => {
      const verdict = matchPolicy(policy, binding, request, snapshot);
      return { policy, binding, verdict, role: roleOf(verdict) };
    }),
  );
  return {
    endpoint: request.endpoint,
    operation: request.operation,
    webhooks: markBypassed(webhooks.filter(isRelated)),
    policies: policies.filter(isRelated),
  };
}

function candidatesFor(snapshot: Snapshot, endpoint: Endpoint): Parameters<typeof cellAmong>[0] {
  const { webhooksFor, policiesFor } = candidatesIn(snapshot);
  // Cells are kept by their candidates, so an exemption that comes with an upgrade must show here.
  const webhooks = webhookExemption(endpoint, snapshot) ? [] : webhooksFor(endpoint);
  return { webhooks, policies: policiesFor(endpoint) };
}

export function cellFor(snapshot: Snapshot, request: AdmissionRequest): Cell {
  return cellAmong(candidatesFor(snapshot, request.endpoint), request, snapshot);
}

function computeCells(snapshot: Snapshot, api: ApiResource, namespace?: string): Cell[] {
  return endpointsOf(snapshot, api).flatMap((endpoint) => {
    const candidates = candidatesFor(snapshot, endpoint);
    return endpoint.operations.map((operation) =>
      cellAmong(candidates, { endpoint, operation, namespace }, snapshot),
    );
  });
}

const keepCells = resultKeeper<readonly Cell[]>();

/**
 * Without a namespace, a resource's cells depend on nothing but its endpoints and their candidates.
 * So a change to one operator leaves the cells of the others as they are.
 */
function cellsOf(snapshot: Snapshot, api: ApiResource): readonly Cell[] {
  const endpoints = endpointsOf(snapshot, api);
  const candidates = endpoints
    .map((endpoint) => candidatesFor(snapshot, endpoint))
    .flatMap(({ webhooks, policies }) => [...webhooks, ...policies]);
  return keepCells(api, [...endpoints, ...unique(candidates)], () => computeCells(snapshot, api));
}

/** The cells of the whole cluster, by resource name. */
export const coverageOf = derived(
  (snapshot: Snapshot): ReadonlyMap<string, readonly Cell[]> =>
    new Map(snapshot.resources.map((api) => [api.name, cellsOf(snapshot, api)])),
);

/** Every cell of one resource. Naming a namespace settles the namespace selectors. */
export function cellsIn(snapshot: Snapshot, api: ApiResource, namespace?: string): readonly Cell[] {
  if (namespace && api.namespaced) return computeCells(snapshot, api, namespace);
  return coverageOf(snapshot).get(api.name) ?? [];
}

export const allCells = derived((snapshot: Snapshot): readonly Cell[] =>
  [...coverageOf(snapshot).values()].flat(),
);

/** A webhook's entry in one cell. */
export interface Reach extends WebhookEntry {
  readonly cell: Cell;
}

const reachByWebhook = derived((snapshot: Snapshot) =>
  groupBy(
    allCells(snapshot).flatMap((cell) => cell.webhooks.map((entry): Reach => ({ ...entry, cell }))),
    ({ webhook }) => webhook,
  ),
);

/** Coverage read the other way: the cells in which a webhook plays a part. */
export function reachOf(snapshot: Snapshot, webhook: Webhook): readonly Reach[] {
  return reachByWebhook(snapshot).get(webhook) ?? [];
}

export const callsOf = derived((snapshot: Snapshot, webhook: Webhook): readonly Reach[] =>
  reachOf(snapshot, webhook).filter(isCall),
);
