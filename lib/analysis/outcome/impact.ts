import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { callStatesOf, failingShare } from '@/lib/analysis/calls/state';
import {
  callsOf,
  cellsCalling,
  isCall,
  type Cell,
  type WebhookEntry,
} from '@/lib/analysis/coverage/coverage';
import { groupBy, unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { ApiResource, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { failsOpen, isAlwaysRefused, outcomeOf } from './outcome';

/** Worst first. */
export const IMPACTS = ['refused', 'unchecked'] as const;
export type Impact = (typeof IMPACTS)[number];

function passesUnchecked(snapshot: Snapshot, cell: Cell, webhooks: ReadonlySet<Webhook>): boolean {
  const outcome = outcomeOf(snapshot, cell);
  return (
    !isAlwaysRefused(outcome) &&
    outcome.turns.some((turn) => failsOpen(turn) && webhooks.has(turn.webhook))
  );
}

/** The worst that the failure of these webhooks does to the requests of these cells. */
export function impactOn(
  snapshot: Snapshot,
  cells: readonly Cell[],
  webhooks: ReadonlySet<Webhook>,
): Impact | undefined {
  const states = callStatesOf(snapshot);
  const isFailedCall = (entry: WebhookEntry): boolean =>
    isCall(entry) && webhooks.has(entry.webhook) && Boolean(states.get(entry.webhook)?.share);
  // One that is hidden behind an earlier refusal counts too: it is next.
  const refuses = (entry: WebhookEntry): boolean =>
    isFailedCall(entry) && Boolean(states.get(entry.webhook)?.refuses);
  if (cells.some((cell) => cell.webhooks.some(refuses))) return 'refused';
  const isUnchecked = cells.some(
    (cell) => cell.webhooks.some(isFailedCall) && passesUnchecked(snapshot, cell, webhooks),
  );
  return isUnchecked ? 'unchecked' : undefined;
}

/** The API server reports one failure at a time, so these would be next. */
export function brokenInSameChain(
  snapshot: Snapshot,
  webhook: Webhook,
  resource?: ApiResource,
): Webhook[] {
  const neighbours = callsOf(snapshot, webhook)
    .filter(({ cell }) => !resource || cell.target.api === resource)
    .flatMap(({ cell }) => cell.webhooks.filter(isCall).map((entry) => entry.webhook));
  return unique(neighbours).filter((other) => other !== webhook && failingShare(snapshot, other));
}

/** The resources, such as `pods/exec`, that a webhook's failure affects in each way. */
export const impactsOf = derived(
  (snapshot: Snapshot, webhook: Webhook): Readonly<Record<Impact, readonly string[]>> => {
    const found: Record<Impact, string[]> = { refused: [], unchecked: [] };
    const failing = new Set([webhook]);
    const called = cellsCalling(snapshot, webhook);
    for (const [path, cells] of groupBy(called, ({ target }) => resourcePath(target))) {
      const impact = impactOn(snapshot, cells, failing);
      if (impact) found[impact].push(path);
    }
    return found;
  },
);
