// How long one request can wait for the webhooks of a cell.
import { canAllSelect } from '@/lib/analysis/admission/labels';
import { sumOf, unique } from '@/lib/base/collections';
import type { Webhook } from '@/lib/model/snapshot/snapshot';
import type { WebhookCell } from './coverage';

type SecondsOf = (webhook: Webhook) => number;

/** Bounds the search. Timeouts are whole seconds, so this many always reach a request's deadline. */
const LONGEST_CHAIN = 34;

/** Mutating webhooks run in turn, and validating ones side by side. */
export function waitFor(webhooks: readonly Webhook[], secondsOf: SecondsOf): number {
  const mutating = webhooks.filter(({ type }) => type === 'mutating');
  const validating = webhooks.filter(({ type }) => type === 'validating');
  return sumOf(mutating, secondsOf) + Math.max(0, ...validating.map(secondsOf));
}

function canMeetOneRequest(webhooks: readonly Webhook[], { target }: WebhookCell): boolean {
  const conditions = unique(
    webhooks.map(({ matchConditions }) =>
      matchConditions.map(({ expression }) => expression).join(),
    ),
  );
  const { namespaced, name } = target.api;
  const hasNamespaceLabels = namespaced || name === 'namespaces';
  return (
    // Different conditions may well exclude each other.
    conditions.filter(Boolean).length <= 1 &&
    canAllSelect(webhooks.map(({ objectSelector }) => objectSelector)) &&
    (!hasNamespaceLabels ||
      canAllSelect(webhooks.map(({ namespaceSelector }) => namespaceSelector)))
  );
}

/** Takes each webhook in turn that adds to the wait, and that the same request can meet. */
function growChain(
  candidates: readonly Webhook[],
  cell: WebhookCell,
  secondsOf: SecondsOf,
): Webhook[] {
  const chain: Webhook[] = [];
  for (const next of candidates) {
    const longer = [...chain, next];
    const addsToWait = waitFor(longer, secondsOf) > waitFor(chain, secondsOf);
    if (addsToWait && canMeetOneRequest(longer, cell)) chain.push(next);
    if (chain.length === LONGEST_CHAIN) break;
  }
  return chain;
}

/** Webhooks that one request can meet and that together take this long, in call order. */
export function chainTaking(
  seconds: number,
  webhooks: readonly Webhook[],
  cell: WebhookCell,
  secondsOf: SecondsOf,
): Webhook[] | undefined {
  const slowestFirst = webhooks.toSorted((a, b) => secondsOf(b) - secondsOf(a));
  // The slowest may exclude all the others, so try without it too.
  for (let skipped = 0; skipped < LONGEST_CHAIN; skipped++) {
    const candidates = slowestFirst.slice(skipped);
    if (waitFor(candidates, secondsOf) < seconds) break;
    const chain = growChain(candidates, cell, secondsOf);
    if (waitFor(chain, secondsOf) >= seconds) {
      return webhooks.filter((each) => chain.includes(each));
    }
  }
  return undefined;
}
