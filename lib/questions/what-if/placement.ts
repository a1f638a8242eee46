// Where the pods behind a backend run.
import { backendOfCallee, calleesInUse } from '@/lib/analysis/calls/callee';
import { healthOf, type BackendEndpoint } from '@/lib/analysis/health/backend';
import { uniqueBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { ZONE_LABEL } from '@/lib/model/inputs/kubernetes';
import { lookup } from '@/lib/model/snapshot/lookup';
import { portName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';

export interface Placement {
  readonly node?: string;
  readonly zone?: string;
}

export function zoneOf(snapshot: Snapshot, node: string | undefined): string | undefined {
  return lookup(snapshot).nodes.get(node ?? '')?.metadata.labels?.[ZONE_LABEL];
}

/** An EndpointSlice that is written by hand may name only the pod, or not even that. */
export function placementOf(
  snapshot: Snapshot,
  namespace: string | undefined,
  endpoint: Pick<BackendEndpoint, 'node' | 'pod'>,
): Placement {
  const node =
    endpoint.node ?? lookup(snapshot).pods.get(`${namespace}/${endpoint.pod}`)?.spec?.nodeName;
  return { node, zone: zoneOf(snapshot, node) };
}

export function readyPlacements(
  snapshot: Snapshot,
  backend: Backend,
): (Placement & { pod?: string })[] {
  return healthOf(snapshot, backend)
    .endpoints.filter(({ ready }) => ready)
    .map((endpoint) => ({
      ...placementOf(snapshot, backend.service?.namespace, endpoint),
      pod: endpoint.pod,
    }));
}

/** The backends that some request needs, once for each Service port or host. */
export const backendsInUse = derived((snapshot: Snapshot): readonly Backend[] =>
  uniqueBy(calleesInUse(snapshot).map(backendOfCallee), portName),
);
