import type { InputKind, Scope } from '@/lib/model/inputs/input-kind';
import type { KubeObject, Labels } from '@/lib/model/inputs/kubernetes';
import {
  atMost,
  backendNamespaces,
  EVERYWHERE,
  MAX_WATCHES,
  selectedBy,
} from '@/lib/model/inputs/scopes';

export interface WorkloadObject extends KubeObject<'Deployment' | 'StatefulSet' | 'DaemonSet'> {
  readonly spec?: {
    readonly replicas?: number;
    readonly template?: { readonly metadata?: { readonly labels?: Labels } };
  };
}

const BEHIND_BACKENDS: Scope<WorkloadObject> = {
  watches: (referrals) => atMost(MAX_WATCHES, backendNamespaces(referrals)) ?? EVERYWHERE,
  keeps({ services }) {
    const isSelected = selectedBy(services);
    return ({ metadata, spec }) => isSelected(metadata.namespace, spec?.template?.metadata?.labels);
  },
};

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
    trim: ({ spec }) => ({
      spec: {
        replicas: spec?.replicas,
        template: { metadata: { labels: spec?.template?.metadata?.labels } },
      },
    }),
    shape: ({ object, some, int, labels, header }) =>
      object({
        ...header,
        spec: some({ replicas: int, template: some({ metadata: some({ labels }) }) }),
      }),
  };
}

export const deployments = workloads('Deployment', BEHIND_BACKENDS);
export const statefulsets = workloads('StatefulSet', BEHIND_BACKENDS);
export const daemonsets = workloads('DaemonSet', BEHIND_BACKENDS);
