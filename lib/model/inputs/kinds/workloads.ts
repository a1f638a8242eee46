import type { InputKind, Scope } from '@/lib/model/inputs/input-kind';
import {
  CRITICAL_PRIORITY_CLASSES,
  type Condition,
  type KubeObject,
  type Labels,
} from '@/lib/model/inputs/kubernetes';
import { podSpecShape, trimPodSpec, type PodSpec } from '@/lib/model/inputs/pod-spec';
import {
  atMost,
  backendNamespaces,
  EVERYWHERE,
  MAX_WATCHES,
  selectedBy,
} from '@/lib/model/inputs/scopes';
import { trimCondition } from '@/lib/model/inputs/trimming';

export interface WorkloadObject extends KubeObject<'Deployment' | 'StatefulSet' | 'DaemonSet'> {
  readonly spec?: {
    readonly replicas?: number;
    readonly template?: {
      readonly metadata?: { readonly labels?: Labels };
      readonly spec?: PodSpec;
    };
  };
  /** Only `ReplicaFailure`, which quotes why pods are refused. */
  readonly status?: { readonly conditions?: readonly Condition[] };
}

const BEHIND_BACKENDS: Scope<WorkloadObject> = {
  watches: (referrals) => atMost(MAX_WATCHES, backendNamespaces(referrals)) ?? EVERYWHERE,
  keeps({ services }) {
    const isSelected = selectedBy(services);
    return ({ metadata, spec }) => isSelected(metadata.namespace, spec?.template?.metadata?.labels);
  },
};

/** A webhook that refuses a network plugin's pods locks the cluster out, wherever they run. */
const ALSO_CRITICAL: Scope<WorkloadObject> = {
  watches: () => EVERYWHERE,
  keeps(referrals) {
    const isBehindBackend = BEHIND_BACKENDS.keeps(referrals);
    return (workload) =>
      isBehindBackend(workload) ||
      CRITICAL_PRIORITY_CLASSES.includes(workload.spec?.template?.spec?.priorityClassName ?? '');
  },
};

function trimWorkload({ spec, status }: WorkloadObject): Partial<WorkloadObject> {
  const { metadata, spec: podSpec } = spec?.template ?? {};
  const failure = status?.conditions?.find(({ type }) => type === 'ReplicaFailure');
  return {
    spec: {
      replicas: spec?.replicas,
      template: { metadata: { labels: metadata?.labels }, spec: podSpec && trimPodSpec(podSpec) },
    },
    ...(failure && { status: { conditions: [trimCondition(failure)] } }),
  };
}

function workloads(
  kind: WorkloadObject['kind'],
  scope: Scope<WorkloadObject>,
): InputKind<WorkloadObject, 'workloads'> {
  return {
    group: 'apps',
    kind,
    namespaced: true,
    list: 'workloads',
    chartValue: 'workloads',
    scope,
    trim: trimWorkload,
    shape(kit) {
      const { object, some, int, labels, conditions, header } = kit;
      const template = some({ metadata: some({ labels }), spec: podSpecShape(kit) });
      return object({
        ...header,
        spec: some({ replicas: int, template }),
        status: some({ conditions }),
      });
    },
  };
}

export const deployments = workloads('Deployment', BEHIND_BACKENDS);
export const statefulsets = workloads('StatefulSet', { ...BEHIND_BACKENDS, merged: () => ({}) });
export const daemonsets = workloads('DaemonSet', ALSO_CRITICAL);
