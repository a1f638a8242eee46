import type { ErrorReason } from '@/lib/analysis/errors/causes';
import type { ClusterProvider } from '@/lib/analysis/ownership/providers';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Fix } from './fix';

const GKE_FIREWALL =
  'On GKE the likely cause is the firewall of a private cluster, which by default lets the control plane reach only ports 443 and 10250. If the pods listen on another port, add a firewall rule for it from the address range of the control plane.';

const EKS_OVERLAY =
  'On EKS the likely cause is a network plugin, such as Calico or Cilium, that gives pods addresses outside the VPC. Run the backend with hostNetwork: true, on a free port other than 10250.';

/** The usual cure on the cluster's provider, which shows in the server's version. */
export function providerAdvice({ cluster }: Snapshot, { cause }: ErrorReason): string | undefined {
  const version = cluster.serverVersion ?? '';
  if (version.includes('-gke') && (cause === 'timeout' || cause === 'request-timeout')) {
    return GKE_FIREWALL;
  }
  return version.includes('-eks') && cause === 'address-not-allowed' ? EKS_OVERLAY : undefined;
}

/** For a failing webhook that its user cannot change. */
export function providerFix(provider: ClusterProvider): Fix {
  return {
    summary: `See whether the cause is on your side, such as a firewall, a NetworkPolicy or full nodes. If not, open a support case for ${provider}.`,
    withheld: `${provider} manages this webhook, and refuses or reverts changes to it.`,
  };
}
