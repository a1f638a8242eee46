import type * as z from 'zod';
import { unique } from '@/lib/base/collections';
import type { ShapeKit } from './shape-kit';
import { unlessEmpty } from './trimming';

export interface ContainerPort {
  readonly name?: string;
  readonly containerPort: number;
  readonly protocol?: string;
}

export interface Container {
  readonly name?: string;
  readonly ports?: readonly ContainerPort[];
}

/** What is kept of a pod's spec, or of a workload's template. */
export interface PodSpec {
  readonly nodeName?: string;
  readonly hostNetwork?: boolean;
  readonly priorityClassName?: string;
  /** With the init containers that keep running, since those can serve a port too. */
  readonly containers?: readonly Container[];
  /** What its volumes and environments name. These two fields are Hookscope's own. */
  readonly secretNames?: readonly string[];
  readonly configMapNames?: readonly string[];
}

interface Named {
  readonly name?: string;
}

interface WrittenContainer extends Container {
  readonly restartPolicy?: string;
  readonly env?: readonly {
    readonly valueFrom?: { readonly secretKeyRef?: Named; readonly configMapKeyRef?: Named };
  }[];
  readonly envFrom?: readonly { readonly secretRef?: Named; readonly configMapRef?: Named }[];
}

interface WrittenSpec extends PodSpec {
  readonly containers?: readonly WrittenContainer[];
  readonly initContainers?: readonly WrittenContainer[];
  readonly volumes?: readonly {
    readonly secret?: { readonly secretName?: string };
    readonly configMap?: Named;
    readonly projected?: {
      readonly sources?: readonly { readonly secret?: Named; readonly configMap?: Named }[];
    };
  }[];
}

/** Kubernetes mounts these beside every pod's token, so they tell nothing about one pod. */
const IN_EVERY_POD = ['kube-root-ca.crt', 'openshift-service-ca.crt'];

function sortedNames(names: readonly (string | undefined)[]): readonly string[] | undefined {
  return unlessEmpty(unique(names.flatMap((name) => name || [])).sort());
}

function dependenciesOf(spec: WrittenSpec): Pick<PodSpec, 'secretNames' | 'configMapNames'> {
  const { containers = [], initContainers = [], volumes = [] } = spec;
  const all = [...containers, ...initContainers];
  const projected = volumes.flatMap((volume) => volume.projected?.sources ?? []);
  const keys = all.flatMap(({ env = [] }) => env.flatMap(({ valueFrom }) => valueFrom ?? []));
  const wholes = all.flatMap(({ envFrom = [] }) => envFrom);
  return {
    secretNames: sortedNames([
      ...(spec.secretNames ?? []),
      ...volumes.map(({ secret }) => secret?.secretName),
      ...projected.map(({ secret }) => secret?.name),
      ...keys.map(({ secretKeyRef }) => secretKeyRef?.name),
      ...wholes.map(({ secretRef }) => secretRef?.name),
    ]),
    configMapNames: sortedNames([
      ...(spec.configMapNames ?? []),
      ...volumes.map(({ configMap }) => configMap?.name),
      ...projected
        .map(({ configMap }) => configMap?.name)
        .filter((name = '') => !IN_EVERY_POD.includes(name)),
      ...keys.map(({ configMapKeyRef }) => configMapKeyRef?.name),
      ...wholes.map(({ configMapRef }) => configMapRef?.name),
    ]),
  };
}

export function trimPodSpec(spec: WrittenSpec): PodSpec {
  const { nodeName, hostNetwork, priorityClassName, containers = [], initContainers = [] } = spec;
  const sidecars = initContainers.filter(({ restartPolicy }) => restartPolicy === 'Always');
  return {
    nodeName,
    hostNetwork,
    priorityClassName,
    containers: [...containers, ...sidecars].map(({ name, ports }) => ({
      name,
      ports: ports?.map(({ name, containerPort, protocol }) => ({ name, containerPort, protocol })),
    })),
    ...dependenciesOf(spec),
  };
}

export function podSpecShape({ object, some, list, text, texts, int, flag }: ShapeKit): z.ZodType {
  const named = some({ name: text });
  const containers = list(
    some({
      name: text,
      restartPolicy: text,
      ports: list(object({ name: text.optional(), containerPort: int, protocol: text.optional() })),
      env: list(some({ valueFrom: some({ secretKeyRef: named, configMapKeyRef: named }) })),
      envFrom: list(some({ secretRef: named, configMapRef: named })),
    }),
  );
  return some({
    nodeName: text,
    hostNetwork: flag,
    priorityClassName: text,
    containers,
    initContainers: containers,
    volumes: list(
      some({
        secret: some({ secretName: text }),
        configMap: named,
        projected: some({ sources: list(some({ secret: named, configMap: named })) }),
      }),
    ),
    secretNames: texts,
    configMapNames: texts,
  });
}
