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

/** So that a broken webhook can always be removed. */
export function isExemptFromWebhooks(endpoint: Endpoint): boolean {
  return (
    isAdmissionObject(endpoint, WEBHOOK_CONFIGURATIONS) || isAdmissionObject(endpoint, POLICIES)
  );
}

export function isExemptFromPolicies(endpoint: Endpoint): boolean {
  return isAdmissionObject(endpoint, POLICIES) || REVIEWS.includes(endpoint.api.name);
}
