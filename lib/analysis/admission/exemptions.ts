import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Endpoint } from './endpoints';

const WEBHOOK_CONFIGURATIONS = ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'];

const POLICIES = [
  'mutatingadmissionpolicies',
  'mutatingadmissionpolicybindings',
  'validatingadmissionpolicies',
  'validatingadmissionpolicybindings',
];

/** Questions to the API server, which store nothing. */
export const REVIEWS = [
  'tokenreviews.authentication.k8s.io',
  'selfsubjectreviews.authentication.k8s.io',
  'localsubjectaccessreviews.authorization.k8s.io',
  'selfsubjectaccessreviews.authorization.k8s.io',
  'selfsubjectrulesreviews.authorization.k8s.io',
  'subjectaccessreviews.authorization.k8s.io',
];

function isAdmissionObject({ group, resource }: Endpoint, plurals: readonly string[]): boolean {
  return group === 'admissionregistration.k8s.io' && plurals.includes(resource);
}

/** The gate ExcludeAdmissionWebhookVirtualResources is on by default from this release. */
export const REVIEWS_EXEMPT_SINCE = 37;

/** Why the API server sends these requests to no webhook, if it does not. */
export function webhookExemption(endpoint: Endpoint, snapshot: Snapshot): string | undefined {
  // So that a broken webhook can always be removed.
  if (
    isAdmissionObject(endpoint, WEBHOOK_CONFIGURATIONS) ||
    isAdmissionObject(endpoint, POLICIES)
  ) {
    return `${endpoint.resource} never reach webhooks.`;
  }
  if (REVIEWS.includes(endpoint.api.name) && (snapshot.minorVersion ?? 0) >= REVIEWS_EXEMPT_SINCE) {
    return `From Kubernetes 1.${REVIEWS_EXEMPT_SINCE}, ${endpoint.resource} do not reach webhooks.`;
  }
  return undefined;
}

export function isExemptFromPolicies(endpoint: Endpoint): boolean {
  return isAdmissionObject(endpoint, POLICIES) || REVIEWS.includes(endpoint.api.name);
}
