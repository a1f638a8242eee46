// Where a backend's calls end up: which pods, on which port.
import type { PodObject, PodSpec, Container, ContainerPort } from '@/lib/model/snapshot/objects';
import { groupBy, unique, uniqueBy } from '@/lib/base/collections';
import { lookup } from '@/lib/model/snapshot/lookup';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { isActive, serviceSelectorOf, specsBehind, workloadNameOf } from './workloads';

export interface Target {
  readonly pod: PodObject;
  readonly port: number;
}

/** The ready pods. Their ports can differ, because each pod resolves a named targetPort itself. */
export function targetsOf(snapshot: Snapshot, backend: Backend): Target[] {
  const { services, slicesByService, pods } = lookup(snapshot);
  const name = backendName(backend);
  const spec = services.get(name)?.spec;
  const servicePort = spec?.ports?.find(({ port }) => port === backend.service?.port);
  if (!servicePort || spec?.type === 'ExternalName') return [];
  // Slices follow the Service, so it is the newer of the two. Without a selector they are all there is.
  const { targetPort } = servicePort;
  const fixedPort =
    typeof targetPort === 'number' && serviceSelectorOf(snapshot, backend) ? targetPort : undefined;

  const targets = (slicesByService.get(name) ?? []).flatMap(({ ports, endpoints = [] }) => {
    const listed = ports?.find((each) => (each.name ?? '') === (servicePort.name ?? ''))?.port;
    if (!listed) return [];
    return endpoints.flatMap(({ conditions, targetRef }) => {
      const pod = pods.get(`${backend.service?.namespace}/${targetRef?.name}`);
      const isReady = conditions?.ready ?? true;
      return pod && isReady && isActive(pod) ? { pod, port: fixedPort || listed } : [];
    });
  });
  // A dual-stack Service lists each pod once per address family.
  return uniqueBy(targets, ({ pod }) => pod);
}

export function tcpPortsOf({ ports = [] }: Container): ContainerPort[] {
  return ports.filter(({ protocol = 'TCP' }) => protocol === 'TCP');
}

export function declaredPorts(spec: PodSpec | undefined): ContainerPort[] {
  return spec?.containers?.flatMap(tcpPortsOf) ?? [];
}

export function declares(spec: PodSpec | undefined, port: number): boolean {
  return declaredPorts(spec).some(({ containerPort }) => containerPort === port);
}

/** The workloads behind a backend of which a pod or the template declares this port. */
export function workloadsDeclaring(snapshot: Snapshot, backend: Backend, port: number): string[] {
  const declaring = specsBehind(snapshot, backend).filter(({ spec }) => declares(spec, port));
  return unique(declaring.map(({ workload }) => workload));
}

/** Targets whose workload does not declare the port, while another one behind the Service does. */
export function strayTargets(snapshot: Snapshot, backend: Backend): Target[] {
  const doubtful = targetsOf(snapshot, backend).filter(
    ({ pod, port }) => !declares(pod.spec, port),
  );
  return [...groupBy(doubtful, ({ port }) => port)].flatMap(([port, targets]) => {
    const serving = workloadsDeclaring(snapshot, backend, port);
    if (serving.length === 0) return [];
    return targets.filter(({ pod }) => !serving.includes(workloadNameOf(pod)));
  });
}
