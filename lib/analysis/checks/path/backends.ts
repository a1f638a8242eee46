// What the checks of the path to a backend have in common.
import { hasConversion, webhooksInUse } from '@/lib/analysis/calls/callee';
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { CheckContext, Topic } from '@/lib/analysis/checks/check';
import { aboutCallees } from '@/lib/analysis/checks/observed/failures';
import { groupBy, unique, type NonEmpty } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { InputName } from '@/lib/model/snapshot/inputs';
import type { ContainerPort } from '@/lib/model/snapshot/objects';
import {
  portName,
  type Backend,
  type ServiceRef,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

export const PATH_INPUTS: readonly InputName[] = [
  'discovery',
  'services',
  'endpointslices',
  'pods',
];

export const PATH_SEVERITY =
  'Warning, and critical when calls are seen to fail in a way that it explains.';

export interface FaultyPath<Fault> {
  readonly topic: Topic;
  readonly webhooks: NonEmpty<Webhook>;
  readonly service: ServiceRef;
  readonly fault: Fault;
}

/** Each Service in which `faultOf` finds something, with the webhooks that call it on a faulty port. */
export function* faultyPaths<Fault>(
  context: CheckContext,
  faultOf: (snapshot: Snapshot, backend: Backend) => Fault | undefined,
): Iterable<FaultyPath<Fault>> {
  const { snapshot } = context;
  const byPort = groupBy(webhooksInUse(snapshot), ({ backend }) => portName(backend));
  const conversions = groupBy(snapshot.resources.filter(hasConversion), ({ conversion }) =>
    portName(conversion),
  );
  const faulty = [...byPort.values()].flatMap((webhooks) => {
    const [{ backend }] = webhooks;
    const fault = backend.service && faultOf(snapshot, backend);
    return fault ? { key: backendKey(backend), service: backend.service, webhooks, fault } : [];
  });
  for (const [key, [first, ...others]] of groupBy(faulty, (each) => each.key)) {
    const webhooks: NonEmpty<Webhook> = [
      ...first.webhooks,
      ...others.flatMap((each) => each.webhooks),
    ];
    const { service, fault } = first;
    // A conversion that calls the same port takes the same path.
    const converted = unique(
      webhooks.flatMap(({ backend }) => conversions.get(portName(backend)) ?? []),
    );
    yield {
      topic: aboutCallees(context, key, [...webhooks, ...converted]),
      webhooks,
      service,
      fault,
    };
  }
}

/** What a failed call to these webhooks does. */
export function consequenceFor(webhooks: readonly Webhook[]): string {
  return webhooks.some(({ failurePolicy }) => failurePolicy === 'Fail')
    ? 'A call that fails refuses its request.'
    : 'A call that fails lets its request pass unchecked.';
}

export function describePorts(ports: readonly ContainerPort[]): string {
  const described = ports.map(({ name, containerPort }) =>
    name ? `${containerPort} (${name})` : String(containerPort),
  );
  return listOf(described) || 'none';
}
