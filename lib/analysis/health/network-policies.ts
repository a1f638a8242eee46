// Whether NetworkPolicies keep the control plane from a pod. Its address is not known, so a rule
// counts as soon as it could admit it.
import type { IngressRule, NetworkPeer, NetworkPolicyObject } from '@/lib/model/snapshot/objects';
import { selects } from '@/lib/analysis/admission/labels';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { declaredPorts, type Target } from './targets';

/** Tunnel agents run in kube-system. OpenShift gives the API server's calls these other two. */
const CALLER_NAMESPACES = ['kube-system', 'openshift-host-network', 'openshift-kube-apiserver'];

function couldBeControlPlane(snapshot: Snapshot, peer: NetworkPeer, namespace = ''): boolean {
  const { ipBlock, namespaceSelector } = peer;
  if (ipBlock) return true;
  if (!namespaceSelector) return CALLER_NAMESPACES.includes(namespace);
  return CALLER_NAMESPACES.some((name) => {
    const labels = lookup(snapshot).namespaces.get(name)?.metadata.labels;
    return labels && selects(namespaceSelector, { labels });
  });
}

function opensPort({ ports }: IngressRule, target: Target): boolean {
  if (!ports?.length) return true;
  return ports.some(({ protocol = 'TCP', port, endPort }) => {
    if (protocol !== 'TCP') return false;
    if (port === undefined) return true;
    if (typeof port === 'number') return port <= target.port && target.port <= (endPort ?? port);
    return declaredPorts(target.pod.spec).some(
      ({ name, containerPort }) => name === port && containerPort === target.port,
    );
  });
}

/** The policies that isolate the pod, unless one of them could admit the call: policies add up. */
export function policiesBlocking(snapshot: Snapshot, target: Target): NetworkPolicyObject[] {
  const { metadata, spec } = target.pod;
  const { namespace, labels = {} } = metadata;
  if (spec?.hostNetwork) return [];
  const isolating = (lookup(snapshot).networkPoliciesByNamespace.get(namespace) ?? []).filter(
    ({ spec: { policyTypes = ['Ingress'], podSelector = {} } = {} }) =>
      policyTypes.includes('Ingress') && selects(podSelector, { labels }),
  );
  const admits = (rule: IngressRule): boolean =>
    opensPort(rule, target) &&
    (!rule.from?.length ||
      rule.from.some((peer) => couldBeControlPlane(snapshot, peer, namespace)));
  return isolating.some((policy) => policy.spec?.ingress?.some(admits)) ? [] : isolating;
}
