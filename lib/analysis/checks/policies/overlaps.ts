// Webhooks with one name and different backends that are both called for one request.
import { canAllSelect } from '@/lib/analysis/admission/labels';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import { usesNamespaceSelector } from '@/lib/analysis/admission/selectors';
import { mayBeCalled } from '@/lib/analysis/admission/verdict';
import { callsOf, type WebhookCell } from '@/lib/analysis/coverage/coverage';
import { namespacesPassing } from '@/lib/analysis/coverage/namespace-search';
import { shareBackend } from '@/lib/analysis/coverage/siblings';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';

/** Two webhooks whose rules share this cell, and whose objectSelectors one object could pass. */
interface Rivalry {
  readonly pair: readonly [Webhook, Webhook];
  readonly cell: WebhookCell;
}

export interface Overlap extends Rivalry {
  /** Undefined for a cluster-scoped request. */
  readonly namespace?: string;
  /** False when it hangs on matchConditions that differ and cannot be settled. */
  readonly certain: boolean;
}

/** Conditions are costly to evaluate, so they are tried in this many namespaces. */
const SAMPLE = 10;

const calledCells = derived(
  (snapshot: Snapshot, webhook: Webhook): ReadonlySet<WebhookCell> =>
    new Set(callsOf(snapshot, webhook).map(({ cell }) => cell)),
);

function rivalriesOf(snapshot: Snapshot, a: Webhook, b: Webhook): Rivalry[] {
  if (shareBackend(a, b) || !canAllSelect([a.objectSelector, b.objectSelector])) return [];
  const ofB = calledCells(snapshot, b);
  const shared = [...calledCells(snapshot, a)].filter((cell) => ofB.has(cell));
  const cells = [
    canAllSelect([a.namespaceSelector, b.namespaceSelector])
      ? shared.find((cell) => usesNamespaceSelector(cell.target.api))
      : undefined,
    shared.find((cell) => !usesNamespaceSelector(cell.target.api)),
  ];
  return cells.flatMap((cell) => (cell ? { pair: [a, b] as const, cell } : []));
}

/** For each name. They do not depend on the namespaces, so they outlast a change to one. */
const rivalries = derived((snapshot: Snapshot): Rivalry[][] =>
  [...groupBy(snapshot.webhooks, ({ type, webhook }) => `${type}:${webhook}`).values()].map(
    (namesakes) =>
      namesakes.flatMap((a, index) =>
        namesakes.slice(index + 1).flatMap((b) => rivalriesOf(snapshot, a, b)),
      ),
  ),
);

function conditionsOf({ matchConditions }: Webhook): string {
  return JSON.stringify(matchConditions.map(({ expression }) => expression).sort());
}

function overlapOf(snapshot: Snapshot, rivalry: Rivalry): Overlap | undefined {
  const { pair, cell } = rivalry;
  const selectors = pair.map(({ namespaceSelector }) => namespaceSelector);
  const namespaces = usesNamespaceSelector(cell.target.api)
    ? namespacesPassing(snapshot, selectors, SAMPLE)
    : [undefined];
  let doubt: Overlap | undefined;
  for (const namespace of namespaces) {
    const request = { target: cell.target, operation: cell.operation, namespace };
    // The selectors are settled by now, which leaves the conditions.
    const verdicts = pair.map((each) =>
      matchWebhook({ ...each, namespaceSelector: {}, objectSelector: {} }, request, snapshot),
    );
    if (!verdicts.every(mayBeCalled)) continue;
    // If one is always called, so are both whenever the other's conditions hold.
    const certain =
      verdicts.some(({ outcome }) => outcome === 'called') ||
      conditionsOf(pair[0]) === conditionsOf(pair[1]);
    if (certain) return { ...rivalry, namespace, certain };
    doubt ??= { ...rivalry, namespace, certain };
  }
  return doubt ?? (namespaces.length === SAMPLE ? { ...rivalry, certain: false } : undefined);
}

/** For each name, enough overlaps to name every webhook that is in one. */
export function overlapsIn(snapshot: Snapshot): Overlap[][] {
  return rivalries(snapshot).map((ofName) => {
    const named = new Set<Webhook>();
    return ofName.flatMap((rivalry) => {
      const [a, b] = rivalry.pair;
      const overlap = named.has(a) && named.has(b) ? undefined : overlapOf(snapshot, rivalry);
      if (overlap?.certain) named.add(a).add(b);
      return overlap ?? [];
    });
  });
}
