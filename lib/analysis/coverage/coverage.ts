import {
  policyGuards,
  webhookGuard,
  type Guard,
  type PolicyGuard,
} from '@/lib/analysis/admission/guards';
import { type VersionedResource } from '@/lib/analysis/admission/versioned-resource';
import { matchConstraints, matchPolicy } from '@/lib/analysis/admission/match-policy';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { cellRequests, type CellRequests } from '@/lib/analysis/admission/request-classes';
import { mayBeCalled, REASONS, type Reason, type Verdict } from '@/lib/analysis/admission/verdict';
import { getOrInsert, groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize, memoizeByText, memoizeRecent } from '@/lib/base/memoize';
import type { Operation } from '@/lib/model/snapshot/objects';
import type {
  ApiResource,
  Policy,
  PolicyBinding,
  Snapshot,
  Webhook,
  WebhookType,
} from '@/lib/model/snapshot/snapshot';
import { entryLists, type CellLists } from './shared-entries';
import { areSiblings, selectsAllOf } from './siblings';

/** The part that a webhook or policy plays for all the requests of a cell. */
export type Role =
  'direct' | 'equivalent' | 'conditional' | 'bypassed' | 'refused' | 'unknown' | 'skipped';

/** A guard in a cell. Cells that the guard cannot tell apart share it. */
export interface GuardEntry {
  readonly guard: Guard;
  readonly verdict: Verdict;
  readonly role: Role;
}

export interface WebhookEntry extends GuardEntry {
  readonly webhook: Webhook;
}

export interface PolicyEntry extends GuardEntry {
  readonly guard: PolicyGuard;
  readonly policy: Policy;
  readonly binding: PolicyBinding;
  /** For a policy with a paramKind, the verdict of its matchConstraints alone. */
  readonly constraints?: Verdict;
}

/** A cell without its policies. What reads only these is not redone when a policy changes. */
export interface WebhookCell {
  readonly target: VersionedResource;
  readonly operation: Operation;
  /**
   * In call order. Those whose rules are about something else are left out. Thousands of cells
   * share a list of entries, so `memoize` by the list what goes through a whole one.
   */
  readonly webhooks: readonly WebhookEntry[];
}

/** All the requests of one operation on one versioned resource. */
export interface Cell extends WebhookCell {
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

export function isEnforced({ guard }: GuardEntry): boolean {
  return guard.enforces;
}

/** Webhooks and policies alike. */
export function entriesOf({ webhooks, policies }: Cell): GuardEntry[] {
  return [...webhooks, ...policies];
}

/** Whether this entry is called, and with as much force, for every request of its cell that `guard` would want. */
export function seesRequestsOf(entry: GuardEntry, guard: Guard): boolean {
  if (guard.enforces && !isEnforced(entry)) return false;
  return entry.role === 'conditional' ? selectsAllOf(entry.guard, guard) : isCall(entry);
}

/** One Exact guard per version is a sound design: a gap exists only where no sibling fills it. */
function markBypassed<Entry extends GuardEntry>(entries: readonly Entry[]): Entry[] {
  const hasSibling = ({ guard }: Entry): boolean =>
    entries.some(
      (other) => seesRequestsOf(other, guard) && areSiblings(other.guard.subject, guard.subject),
    );
  return entries.map((entry) =>
    entry.verdict.reason === 'exact-version' && !hasSibling(entry)
      ? { ...entry, role: 'bypassed' }
      : entry,
  );
}

const isRelated = ({ reason }: Verdict): boolean => !UNRELATED.includes(reason);

function webhookEntries(
  snapshot: Snapshot,
  webhook: Webhook,
  request: AdmissionRequest,
): WebhookEntry[] {
  const verdict = matchWebhook(webhook, request, snapshot);
  if (!isRelated(verdict)) return [];
  return [{ guard: webhookGuard(webhook), webhook, verdict, role: roleOf(verdict) }];
}

/** A version is bypassed only if the policy and its binding would otherwise take the request. */
function policyVerdict(
  snapshot: Snapshot,
  { subject, binding }: PolicyGuard,
  request: AdmissionRequest,
): Verdict {
  const verdict = matchPolicy(subject, binding, request, snapshot);
  if (verdict.reason !== 'exact-version') return verdict;
  const equivalent = { matchPolicy: 'Equivalent' } as const;
  const widened = matchPolicy(
    { ...subject, ...equivalent },
    { ...binding, ...equivalent },
    request,
    snapshot,
  );
  return widened.outcome === 'skipped' ? { ...widened, match: undefined } : verdict;
}

function policyEntries(
  snapshot: Snapshot,
  policy: Policy,
  request: AdmissionRequest,
): PolicyEntry[] {
  const constraints = policy.paramKind && matchConstraints(policy, request, snapshot);
  // An unserved paramKind refuses even what no binding takes.
  const mayRefuse = constraints !== undefined && mayBeCalled(constraints);
  return policyGuards(policy).flatMap((guard) => {
    const found = policyVerdict(snapshot, guard, request);
    if (!mayRefuse && !isRelated(found)) return [];
    // The message of such a miss names the resource, and other resources share this entry.
    const verdict = isRelated(found) ? found : { ...found, message: REASONS[found.reason] };
    return { guard, policy, binding: guard.binding, verdict, role: roleOf(verdict), constraints };
  });
}

const webhookLists = entryLists({
  subjectsOf: ({ webhooks }) => webhooks,
  match: webhookEntries,
  finish: markBypassed,
});

const policyLists = entryLists({
  subjectsOf: ({ policies }) => policies,
  match: policyEntries,
  finish: markBypassed,
});

/** The `webhooks` of `cellFor`, without the cost of matching every policy. */
export function webhooksFor(
  snapshot: Snapshot,
  request: AdmissionRequest,
): readonly WebhookEntry[] {
  return webhookLists.forRequest(snapshot, request);
}

/** With a `type`, the guards of the other type are left out. */
export function cellFor(snapshot: Snapshot, request: AdmissionRequest, type?: WebhookType): Cell {
  return {
    target: request.target,
    operation: request.operation,
    webhooks: webhookLists.forRequest(snapshot, request, type),
    policies: policyLists.forRequest(snapshot, request, type),
  };
}

type Coverage = ReadonlyMap<string, readonly Cell[]>;

const cellsFor = derived((snapshot: Snapshot, requests: CellRequests): readonly Cell[] => {
  const { cells, lists: webhooks } = webhookLists.forCells(snapshot, requests);
  const { lists: policies } = policyLists.forCells(snapshot, requests);
  return cells.map(({ target, operation }, at) => ({
    target,
    operation,
    webhooks: webhooks[at] ?? [],
    policies: policies[at] ?? [],
  }));
});

const byResource = memoizeRecent((cells: readonly Cell[]): Coverage =>
  groupBy(cells, ({ target }) => target.api.name),
);

const IN_ANY_NAMESPACE = cellRequests();
/** Viewers choose the namespace, so only a few are kept. */
const inNamespace = memoizeByText(8, cellRequests);

/** The cells of the whole cluster, by resource name. A resource that cannot be written has none. */
export function coverageOf(snapshot: Snapshot): Coverage {
  return byResource(allCells(snapshot));
}

/** Every cell of one resource. Naming a namespace settles the namespace selectors. */
export function cellsIn(snapshot: Snapshot, api: ApiResource, namespace?: string): readonly Cell[] {
  const requests = namespace && api.namespaced ? inNamespace(namespace) : IN_ANY_NAMESPACE;
  return byResource(cellsFor(snapshot, requests)).get(api.name) ?? [];
}

export function allCells(snapshot: Snapshot): readonly Cell[] {
  return cellsFor(snapshot, IN_ANY_NAMESPACE);
}

const cellsWithWebhooks = memoizeRecent(({ cells, lists }: CellLists<WebhookEntry>) =>
  cells
    .map(({ target, operation }, at): WebhookCell => ({
      target,
      operation,
      webhooks: lists[at] ?? [],
    }))
    .filter(({ webhooks }) => webhooks.length > 0),
);

/** The cells in which some webhook plays a part. */
export function webhookCells(snapshot: Snapshot): readonly WebhookCell[] {
  return cellsWithWebhooks(webhookLists.forCells(snapshot, IN_ANY_NAMESPACE));
}

export function withPolicies(coverage: Coverage, { target, operation }: WebhookCell): Cell {
  return coverage
    .get(target.api.name)
    ?.find((cell) => cell.target === target && cell.operation === operation) as Cell;
}

/** A webhook's entry in one cell. */
export interface Reach extends WebhookEntry {
  readonly cell: WebhookCell;
}

const reachByWebhook = memoize((cells: readonly WebhookCell[]) => {
  const byWebhook = new Map<Webhook, Reach[]>();
  for (const cell of cells) {
    for (const { guard, webhook, verdict, role } of cell.webhooks) {
      getOrInsert(byWebhook, webhook, []).push({ guard, webhook, verdict, role, cell });
    }
  }
  return byWebhook;
});

/** Coverage read the other way: the cells in which a webhook plays a part. */
export function reachOf(snapshot: Snapshot, webhook: Webhook): readonly Reach[] {
  return reachByWebhook(webhookCells(snapshot)).get(webhook) ?? [];
}

const callsAmong = memoize((reach: readonly Reach[]) =>
  reach.every(isCall) ? reach : reach.filter(isCall),
);

export function callsOf(snapshot: Snapshot, webhook: Webhook): readonly Reach[] {
  return callsAmong(reachOf(snapshot, webhook));
}

/** The cells of `callsOf`, with their policies. */
export function cellsCalling(snapshot: Snapshot, webhook: Webhook): Cell[] {
  const coverage = coverageOf(snapshot);
  return callsOf(snapshot, webhook).map(({ cell }) => withPolicies(coverage, cell));
}
