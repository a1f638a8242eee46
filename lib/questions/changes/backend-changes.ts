import { healthOf } from '@/lib/analysis/health/backend';
import { indexBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import {
  backendName,
  backendsOf,
  type Backend,
  type Snapshot,
} from '@/lib/model/snapshot/snapshot';
import type { ObjectChange } from './entry';

/** Thousands of CRDs can share one conversion Service, which is then looked at once. */
const backendsByName = derived((snapshot: Snapshot) => indexBy(backendsOf(snapshot), backendName));

/** Undefined when it cannot be seen. A fault in the caBundle hides nothing about the Service. */
function readyEndpointsOf(snapshot: Snapshot, backend: Backend): number | 'missing' | undefined {
  const { faults, endpoints } = healthOf(snapshot, backend);
  if (faults.some(({ cause }) => cause === 'service-missing')) return 'missing';
  const isSeen = endpoints.length > 0 || faults.some(({ cause }) => cause.startsWith('service'));
  return isSeen ? endpoints.filter(({ ready }) => ready).length : undefined;
}

export function backendChanges(before: Snapshot, after: Snapshot): ObjectChange[] {
  if (before.services === after.services && before.endpointSlices === after.endpointSlices) {
    return [];
  }
  const earlier = backendsByName(before);
  return [...backendsByName(after)].flatMap(([name, backend]): ObjectChange[] => {
    // A Service is watched only from when something refers to it.
    if (!earlier.has(name)) return [];
    const [from, to] = [readyEndpointsOf(before, backend), readyEndpointsOf(after, backend)];
    if (from === undefined || to === undefined || from === to) return [];

    const service = { kind: 'Service', name };
    const field = 'readyEndpoints';
    if (to === 'missing') return [{ ...service, action: 'deleted', managers: [null], fields: [] }];
    if (from === 'missing') {
      return [{ ...service, action: 'created', managers: [null], fields: [{ field, to }] }];
    }
    return [{ ...service, action: 'changed', managers: [], fields: [{ field, from, to }] }];
  });
}
