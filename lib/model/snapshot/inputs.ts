import { splitApiVersion, type Kind } from './objects';

const ADMISSION = 'admissionregistration.k8s.io';
const RBAC = 'rbac.authorization.k8s.io';

/** Every kind that Hookscope reads, by its plural. */
export const INPUT_KINDS = {
  mutatingwebhookconfigurations: { group: ADMISSION, kind: 'MutatingWebhookConfiguration' },
  validatingwebhookconfigurations: { group: ADMISSION, kind: 'ValidatingWebhookConfiguration' },
  customresourcedefinitions: { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition' },
  namespaces: { group: '', kind: 'Namespace' },
  validatingadmissionpolicies: { group: ADMISSION, kind: 'ValidatingAdmissionPolicy' },
  validatingadmissionpolicybindings: { group: ADMISSION, kind: 'ValidatingAdmissionPolicyBinding' },
  mutatingadmissionpolicies: { group: ADMISSION, kind: 'MutatingAdmissionPolicy' },
  mutatingadmissionpolicybindings: { group: ADMISSION, kind: 'MutatingAdmissionPolicyBinding' },
  services: { group: '', kind: 'Service', namespaced: true },
  endpointslices: { group: 'discovery.k8s.io', kind: 'EndpointSlice', namespaced: true },
  deployments: { group: 'apps', kind: 'Deployment', namespaced: true },
  statefulsets: { group: 'apps', kind: 'StatefulSet', namespaced: true },
  daemonsets: { group: 'apps', kind: 'DaemonSet', namespaced: true },
  certificates: { group: 'cert-manager.io', kind: 'Certificate', namespaced: true },
  clusterroles: { group: RBAC, kind: 'ClusterRole' },
  clusterrolebindings: { group: RBAC, kind: 'ClusterRoleBinding' },
  apiservices: { group: 'apiregistration.k8s.io', kind: 'APIService' },
} as const satisfies Record<string, { group: string; kind: Kind; namespaced?: true }>;

export type ObjectInput = keyof typeof INPUT_KINDS;
export type InputName = ObjectInput | 'discovery';

export const OBJECT_INPUTS = Object.keys(INPUT_KINDS) as readonly ObjectInput[];
export const INPUT_NAMES: readonly InputName[] = ['discovery', ...OBJECT_INPUTS];

export const CONFIGURATION_INPUTS: readonly InputName[] = [
  'mutatingwebhookconfigurations',
  'validatingwebhookconfigurations',
];

/** What it takes to know every served endpoint and its equivalents. */
export const API_INPUTS: readonly InputName[] = ['discovery', 'customresourcedefinitions'];

/** An audit without these would mislead. Every other input is optional. */
export const REQUIRED_INPUTS: readonly InputName[] = [...CONFIGURATION_INPUTS, ...API_INPUTS];

export const POLICY_INPUTS: readonly InputName[] = [
  'validatingadmissionpolicies',
  'validatingadmissionpolicybindings',
  'mutatingadmissionpolicies',
  'mutatingadmissionpolicybindings',
];

/** The only kinds of owner that are looked up, so that no wildcard grant is needed. */
export const OWNER_INPUTS: readonly ObjectInput[] = [
  'namespaces',
  'customresourcedefinitions',
  'clusterroles',
  'clusterrolebindings',
  'apiservices',
];

/** `absent`: the cluster does not serve this API, or partial manifests hold none of it. */
export type InputState = 'synced' | 'loading' | 'stale' | 'forbidden' | 'absent' | 'error';

export interface Input {
  readonly resource: InputName;
  readonly state: InputState;
  readonly message?: string;
  /** Set while the objects are only the last known ones: when they were last current. */
  readonly staleSince?: string;
  /** While loading. `total` is the API server's estimate. */
  readonly progress?: { readonly loaded: number; readonly total?: number };
}

/** Whether there is a whole list to judge by, be it a stale one. */
export function isKnown({ state, staleSince }: Input): boolean {
  return state === 'synced' || state === 'absent' || staleSince !== undefined;
}

/** The input that objects of this type belong to, if Hookscope reads them at all. */
export function inputOf(type: { apiVersion: string; kind: string }): ObjectInput | undefined {
  const { group } = splitApiVersion(type.apiVersion);
  return OBJECT_INPUTS.find(
    (name) => INPUT_KINDS[name].kind === type.kind && INPUT_KINDS[name].group === group,
  );
}

export function isNamespacedInput(name: ObjectInput): boolean {
  return 'namespaced' in INPUT_KINDS[name];
}

/** The ClusterRole rule that lets Hookscope read an input, as one line of YAML. */
export function rbacRuleFor(name: InputName): string {
  if (name === 'discovery') return '{nonResourceURLs: [/api, /apis], verbs: [get]}';
  return `{apiGroups: ["${INPUT_KINDS[name].group}"], resources: [${name}], verbs: [list, watch]}`;
}
