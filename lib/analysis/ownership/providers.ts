// Webhooks that come with a managed cluster. Their users can neither change nor remove them.
import { own } from '@/lib/base/collections';
import type { PolicyObject } from '@/lib/model/snapshot/objects';
import type { Configuration, Snapshot } from '@/lib/model/snapshot/snapshot';

export type ClusterProvider = 'OpenShift' | 'GKE' | 'EKS' | 'AKS';

const EKS_CONFIGURATIONS = [
  'pod-identity-webhook',
  'vpc-resource-mutating-webhook',
  'vpc-resource-validating-webhook',
  'eks-aws-auth-configmap-validation-webhook',
];
const AKS_CONFIGURATIONS =
  /^aks-(node-(mutating|validating)-webhook|webhook-admission-controller)$/;

export const AKS_ENFORCER = 'admissionsenforcer';
export const AKS_ENFORCER_OFF = 'admissions.enforcer/disabled';

function comesWithOpenShift({ name, object: { metadata }, webhooks }: Configuration): boolean {
  // Operators that a user adds through OLM often live in an openshift- namespace too.
  if (metadata.labels?.['olm.owner']) return false;
  const isOfRelease = Object.keys(metadata.annotations ?? {}).some((key) =>
    key.startsWith('include.release.openshift.io/'),
  );
  const isOperators = metadata.ownerReferences?.some(({ apiVersion }) =>
    /^(operator|config)\.openshift\.io\//.test(apiVersion),
  );
  const runsInPlatform =
    webhooks.length > 0 &&
    webhooks.every(({ backend: { service } }) =>
      /^openshift-(?!operators$)/.test(service?.namespace ?? ''),
    );
  return name.endsWith('.openshift.io') || isOfRelease || Boolean(isOperators) || runsInPlatform;
}

function comesWithGke({ name, object: { metadata } }: Configuration): boolean {
  return (
    name.endsWith('.gke.io') ||
    own(metadata.labels, 'networking.gke.io/common-webhooks') !== undefined ||
    own(metadata.annotations, 'components.gke.io/component-name') !== undefined
  );
}

/** EKS runs these beside the API server. Behind a Service, they are someone's own copy. */
function comesWithEks({ name, webhooks }: Configuration): boolean {
  return EKS_CONFIGURATIONS.includes(name) && webhooks.every(({ backend }) => backend.url);
}

function comesWithAks({ name, object: { metadata }, webhooks }: Configuration): boolean {
  return (
    AKS_CONFIGURATIONS.test(name) ||
    metadata.labels?.['kubernetes.azure.com/managedby'] === 'aks' ||
    webhooks.some(({ webhook }) => webhook.endsWith('.azmk8s.io'))
  );
}

export function clusterProviderOf(configuration: Configuration): ClusterProvider | undefined {
  if (comesWithOpenShift(configuration)) return 'OpenShift';
  if (comesWithGke(configuration)) return 'GKE';
  if (comesWithEks(configuration)) return 'EKS';
  return comesWithAks(configuration) ? 'AKS' : undefined;
}

/** A policy has no backend, so only its name and labels can tell. */
export function policyProviderOf({
  metadata: { name, labels },
}: PolicyObject): ClusterProvider | undefined {
  if (name.endsWith('.openshift.io') || name.startsWith('openshift-')) return 'OpenShift';
  if (name.endsWith('.gke.io')) return 'GKE';
  return labels?.['kubernetes.azure.com/managedby'] === 'aks' ? 'AKS' : undefined;
}

export function isOnEks({ cluster, configurations }: Snapshot): boolean {
  return (
    Boolean(cluster.serverVersion?.includes('-eks')) ||
    configurations.some((each) => clusterProviderOf(each) === 'EKS')
  );
}

export function isEnforcerOff({ object: { metadata } }: Configuration): boolean {
  return [metadata.labels, metadata.annotations].some(
    (each) => each?.[AKS_ENFORCER_OFF] === 'true',
  );
}
