import { endpointsOf } from '@/lib/analysis/admission/endpoints';
import { coverageOf } from '@/lib/analysis/coverage/coverage';
import type { Query } from '@/lib/model/links/links';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Operation } from '@/lib/model/snapshot/objects';
import { resolveResource } from '@/lib/model/snapshot/resolve';

/** The choices of the simulator's form, for the resource picked so far. */
export interface SimulatorView {
  readonly resources: readonly string[];
  readonly namespaces: readonly string[];
  readonly picked?: {
    readonly group: string;
    readonly plural: string;
    readonly namespaced: boolean;
    readonly preferredVersion?: string;
    readonly endpoints: readonly {
      readonly version: string;
      readonly subresource: string;
      readonly operations: readonly Operation[];
    }[];
  };
}

export function simulatorView({ snapshot }: Analysis, { resource = '' }: Query): SimulatorView {
  const [api, ...others] = resolveResource(snapshot, resource);
  const picked = others.length === 0 ? api : undefined;
  return {
    resources: [...coverageOf(snapshot)]
      .filter(([, cells]) => cells.length > 0)
      .map(([name]) => name),
    namespaces: snapshot.namespaces.map(({ metadata }) => metadata.name),
    picked: picked && {
      group: picked.group,
      plural: picked.plural,
      namespaced: picked.namespaced,
      preferredVersion: picked.versions.find(({ served, storage }) => served && storage)?.name,
      endpoints: endpointsOf(snapshot, picked)
        .filter(({ operations }) => operations.length > 0)
        .map(({ version, subresource, operations }) => ({ version, subresource, operations })),
    },
  };
}
