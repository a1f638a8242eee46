import { endpointName } from '@/lib/analysis/admission/endpoints';
import { selects } from '@/lib/analysis/admission/labels';
import { groupBy, unique } from '@/lib/base/collections';
import type { Operation } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  type Criteria,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { callsOf, type Cell } from './coverage';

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

export function selectedNamespaces(snapshot: Snapshot, { namespaceSelector }: Criteria): string[] {
  return snapshot.namespaces
    .filter(({ metadata }) => selects(namespaceSelector, { labels: metadata.labels ?? {} }))
    .map(({ metadata }) => metadata.name);
}

export function resourcesOf(cells: readonly Cell[]): BlastRadius['resources'] {
  return [...groupBy(cells, ({ endpoint }) => endpointName(endpoint))].map(([name, group]) => ({
    name,
    resource: group[0].endpoint.api.name,
    operations: unique(group.map(({ operation }) => operation)),
  }));
}

export function blastRadiusOf(snapshot: Snapshot, webhook: Webhook): BlastRadius {
  const cells = callsOf(snapshot, webhook).map(({ cell }) => cell);
  return {
    resources: resourcesOf(cells),
    clusterScoped: cells.some(({ endpoint }) => !endpoint.api.namespaced),
    namespaced: cells.some(({ endpoint }) => endpoint.api.namespaced),
    namespaces: provesAbsence(snapshot, 'namespaces')
      ? selectedNamespaces(snapshot, webhook)
      : undefined,
  };
}
