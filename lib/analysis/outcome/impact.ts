import { endpointName } from '@/lib/analysis/admission/endpoints';
import { callsOf, isCall, type Cell } from '@/lib/analysis/coverage/coverage';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { failsOpen, isAlwaysRefused, outcomeOf } from './outcome';

/** Worst first. */
export const IMPACTS = ['refused', 'unchecked'] as const;
export type Impact = (typeof IMPACTS)[number];

/** What the failure of these webhooks does to the requests of one cell. */
function impactIn(
  snapshot: Snapshot,
  cell: Cell,
  webhooks: ReadonlySet<Webhook>,
): Impact | undefined {
  const outcome = outcomeOf(snapshot, cell);
  const failing = outcome.turns.filter((turn) => turn.isFailing && webhooks.has(turn.webhook));
  // One that is hidden behind an earlier refusal counts too: it is next.
  if (failing.some(({ webhook }) => webhook.failurePolicy === 'Fail')) return 'refused';
  return failing.some(failsOpen) && !isAlwaysRefused(outcome) ? 'unchecked' : undefined;
}

/** The worst that the failure of these webhooks does to the requests of these cells. */
export function impactOn(
  snapshot: Snapshot,
  cells: readonly Cell[],
  webhooks: ReadonlySet<Webhook>,
): Impact | undefined {
  let worst: Impact | undefined;
  for (const cell of cells) {
    const own = cell.webhooks.filter((entry) => isCall(entry) && webhooks.has(entry.webhook));
    const couldBeWorse = own.some(({ webhook }) => !worst || webhook.failurePolicy === 'Fail');
    if (couldBeWorse) worst = impactIn(snapshot, cell, webhooks) ?? worst;
    if (worst === 'refused') break;
  }
  return worst;
}

const calledEndpoints = derived((snapshot: Snapshot, webhook: Webhook) =>
  groupBy(
    callsOf(snapshot, webhook).map(({ cell }) => cell),
    ({ endpoint }) => endpointName(endpoint),
  ),
);

/** The endpoints, by name, that the failure of these webhooks affects in each way. */
export function endpointsByImpact(
  snapshot: Snapshot,
  webhooks: readonly Webhook[],
): Record<Impact, string[]> {
  const failing = new Set(webhooks);
  const found = { refused: new Set<string>(), unchecked: new Set<string>() };
  for (const webhook of webhooks) {
    const expected = webhook.failurePolicy === 'Fail' ? found.refused : found.unchecked;
    for (const [name, cells] of calledEndpoints(snapshot, webhook)) {
      if (expected.has(name) || found.refused.has(name)) continue;
      const impact = impactOn(snapshot, cells, failing);
      if (impact) found[impact].add(name);
    }
  }
  return {
    refused: [...found.refused],
    unchecked: [...found.unchecked].filter((name) => !found.refused.has(name)),
  };
}
