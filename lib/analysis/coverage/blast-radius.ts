import type { Guard } from '@/lib/analysis/admission/guards';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { describeSelector } from '@/lib/analysis/admission/labels';
import { groupBy, unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import type { Operation } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  type Criteria,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { callsOf, type WebhookCell } from './coverage';
import { namespacesPassing } from './namespace-search';

/** What is refused, or passes unchecked, while a webhook fails. */
export interface BlastRadius {
  readonly resources: readonly {
    name: string;
    resource: string;
    operations: readonly Operation[];
  }[];
  /** Whether it reaches cluster-scoped objects, which no namespaceSelector keeps out. */
  readonly clusterScoped: boolean;
  readonly namespaced: boolean;
  /** The namespaces that its selector lets in. Undefined when they have not all been read. */
  readonly namespaces?: readonly string[];
}

export function selectedNamespaces(
  snapshot: Snapshot,
  { namespaceSelector }: Pick<Criteria, 'namespaceSelector'>,
): string[] {
  return namespacesPassing(snapshot, [namespaceSelector]).sort();
}

/** By the text of a selector, which hundreds of policies may share. */
const selectionsAmong = memoize<object, Map<string, ReadonlySet<string>>>(() => new Map());

/** `selectedNamespaces`, cached. Guards with equal selectors get the same set. */
export const namespacesOf = derived((snapshot: Snapshot, guard: Guard): ReadonlySet<string> => {
  const selections = selectionsAmong(snapshot.namespaces);
  const text = describeSelector(guard.namespaceSelector);
  const names = selections.get(text) ?? new Set(selectedNamespaces(snapshot, guard));
  selections.set(text, names);
  return names;
});

export function resourcesOf(cells: readonly WebhookCell[]): BlastRadius['resources'] {
  return [...groupBy(cells, ({ target }) => resourcePath(target))].map(([name, group]) => ({
    name,
    resource: group[0].target.api.name,
    operations: unique(group.map(({ operation }) => operation)),
  }));
}

export function blastRadiusOf(snapshot: Snapshot, webhook: Webhook): BlastRadius {
  const cells = callsOf(snapshot, webhook).map(({ cell }) => cell);
  return {
    resources: resourcesOf(cells),
    clusterScoped: cells.some(({ target }) => !target.api.namespaced),
    namespaced: cells.some(({ target }) => target.api.namespaced),
    namespaces: provesAbsence(snapshot, 'namespaces')
      ? selectedNamespaces(snapshot, webhook)
      : undefined,
  };
}
