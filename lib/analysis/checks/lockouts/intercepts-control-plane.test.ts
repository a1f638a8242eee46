import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { endpointSlice, rule, validator } from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { interceptsControlPlane } from './intercepts-control-plane';

const on = (group: string, resource: string, overrides: Partial<WebhookManifest> = {}) =>
  validator({ rules: [rule({ apiGroups: [group], resources: [resource] })], ...overrides });
const onLeases = (overrides: Partial<WebhookManifest>) =>
  on('coordination.k8s.io', 'leases', overrides);

describeCheck(interceptsControlPlane, {
  nodes: { given: [on('', 'nodes')], finds: [{ severity: 'warning', withheld: 'cluster-scoped' }] },
  'nodes, while it is down': {
    given: [on('', 'nodes'), endpointSlice({ ready: 0 })],
    finds: [{ severity: 'critical' }],
  },
  'nodes, failing open': { given: [on('', 'nodes', { failurePolicy: 'Ignore' })], finds: [] },
  'token reviews': {
    given: [on('authentication.k8s.io', 'tokenreviews')],
    finds: [{ message: 'tokenreviews' }],
  },
  'access reviews': {
    given: [on('authorization.k8s.io', 'subjectaccessreviews')],
    finds: [{ message: 'subjectaccessreviews' }],
  },
  'signing requests': {
    given: [on('certificates.k8s.io', 'certificatesigningrequests')],
    finds: [{ message: 'certificatesigningrequests' }],
  },
  'leases, failing closed quickly': {
    given: [onLeases({ timeoutSeconds: 1 })],
    finds: [{ run: '["kube-node-lease","kube-system"]' }],
  },
  'leases, failing open after 4 s': {
    given: [onLeases({ failurePolicy: 'Ignore', timeoutSeconds: 4 })],
    finds: [{ severity: 'warning', message: 'for 4 s' }],
  },
  'leases, failing open while it is down': {
    given: [onLeases({ failurePolicy: 'Ignore' }), endpointSlice({ ready: 0 })],
    finds: [{ severity: 'critical' }],
  },
  'leases, failing open after 3 s': {
    given: [onLeases({ failurePolicy: 'Ignore', timeoutSeconds: 3 })],
    finds: [],
  },
  "only its own lease, like Kyverno's monitor": {
    given: [onLeases({ objectSelector: { matchLabels: { app: 'shop' } } })],
    finds: [],
  },
});
