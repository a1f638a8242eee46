import { groupBy, sortBy } from '@/lib/base/collections';
import type { Capture } from './capture';
import { configurationOf, policyOf } from './defaults';
import { INPUT_KINDS, OWNER_INPUTS } from './inputs';
import {
  NAMESPACE_NAME_LABEL,
  objectKey,
  type ClusterObject,
  type Kind,
  type KubeObject,
} from './objects';
import { BUILT_INS, resourcesOf, staleGroups } from './resources';
import { unknownInputs, type Snapshot } from './snapshot';

const STANDARD_NAMESPACES = ['default', 'kube-node-lease', 'kube-public', 'kube-system'];

type OfKind<K extends Kind, Each = ClusterObject> = Each extends ClusterObject
  ? K extends Each['kind']
    ? Each
    : never
  : never;

/** The API server puts this label on every Namespace. */
function withNameLabel(namespace: KubeObject): KubeObject {
  const { metadata } = namespace;
  const labels = { ...metadata.labels, [NAMESPACE_NAME_LABEL]: metadata.name };
  return { ...namespace, metadata: { ...metadata, labels } };
}

function withStandardNamespaces(given: readonly KubeObject[]): KubeObject[] {
  const missing = STANDARD_NAMESPACES.filter(
    (name) => !given.some(({ metadata }) => metadata.name === name),
  );
  const added = missing.map((name) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name },
  }));
  return sortBy([...given, ...added], objectKey);
}

export function buildSnapshot(capture: Capture): Snapshot {
  const byKind = groupBy(capture.objects, ({ kind }) => kind);
  const all = <K extends Kind>(...kinds: K[]): OfKind<K>[] =>
    kinds.flatMap((kind) => sortBy(byKind.get(kind) ?? [], objectKey)) as OfKind<K>[];

  const assumesBuiltIns = !capture.discovery && capture.cluster.source !== 'live';
  const discovery = assumesBuiltIns ? BUILT_INS : (capture.discovery ?? []);
  const crdsKnown = unknownInputs(capture, ['customresourcedefinitions']).length === 0;
  const crds = crdsKnown ? all('CustomResourceDefinition') : undefined;
  const aggregatedInFiles = all('APIService').flatMap(({ spec }) =>
    assumesBuiltIns && spec?.service && spec.group ? [spec.group] : [],
  );

  const configurations = all('MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration').map(
    configurationOf,
  );
  const bindings = all('MutatingAdmissionPolicyBinding', 'ValidatingAdmissionPolicyBinding');
  const policies = all('MutatingAdmissionPolicy', 'ValidatingAdmissionPolicy');
  const namespaces = assumesBuiltIns ? withStandardNamespaces(all('Namespace')) : all('Namespace');
  const otherOwners = OWNER_INPUTS.map((name) => INPUT_KINDS[name].kind).filter(
    (kind) => kind !== 'Namespace',
  );

  return {
    cluster: capture.cluster,
    complete: capture.complete,
    inputs: capture.inputs,
    configurations,
    webhooks: configurations.flatMap(({ webhooks }) => webhooks),
    policies: policies.map((policy) => policyOf(policy, bindings)),
    resources: resourcesOf(discovery, crds),
    unlistedGroups: [...staleGroups(discovery), ...aggregatedInFiles],
    crds: crds ?? [],
    namespaces: namespaces.map(withNameLabel),
    services: all('Service'),
    endpointSlices: all('EndpointSlice'),
    workloads: all('Deployment', 'StatefulSet', 'DaemonSet'),
    certificates: all('Certificate'),
    owners: [...namespaces, ...all(...otherOwners)],
    origins: capture.origins ?? {},
    pending: capture.pending ?? [],
  };
}
