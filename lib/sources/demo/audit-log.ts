import { MINUTE_MS, timeText } from '@/lib/base/time';
import { auditedBy, auditEvent, type LoggedRequest } from '@/lib/model/examples/audit-events';
import { failedCall } from '@/lib/model/examples/diagnostics';
import { logInMemory, type LogFile } from '@/lib/sources/audit-log/read-log';

const INJECTOR = { configuration: 'mesh-injector', webhook: 'inject.mesh.acme.dev' };
const INJECTION = {
  ...INJECTOR,
  patch: [
    { op: 'add', path: '/spec/containers/-', value: { name: 'proxy', image: 'mesh/proxy:2.4' } },
    { op: 'replace', path: '/spec/containers/0/resources/limits/memory', value: '256Mi' },
  ],
};

const CART = { namespace: 'checkout', target: 'apps/v1/deployments', name: 'cart' };
const CART_POD = {
  user: 'system:serviceaccount:kube-system:replicaset-controller',
  client: 'kube-controller-manager',
  namespace: 'checkout',
  owner: 'ReplicaSet/cart-6b8f9d',
};
const UNCHECKED = {
  verb: 'patch',
  user: 'bob@acme.dev',
  failedOpenValidators: ['admit.policy.acme.dev'],
};
const SHELL = { namespace: 'sandbox', name: 'shell', user: 'carol@acme.dev' };
const OLD_MACHINE = {
  user: 'system:serviceaccount:fleet-system:autoscaler',
  client: 'fleet-autoscaler',
  target: 'fleet.acme.dev/v1alpha2/machines',
  namespace: 'fleet-system',
};

const DENIAL =
  'admission webhook "images.policy.acme.dev" denied the request: images must come from registry.acme.dev';
const FAILED_INJECTION = failedCall({
  webhook: INJECTOR.webhook,
  app: 'mesh',
  path: '/inject',
  cause: 'no endpoints available for service "mesh-webhook"',
});

/** Each with how many minutes ago it arrived. */
const REQUESTS: readonly (readonly [number, LoggedRequest])[] = [
  [55, { ...CART, verb: 'patch', user: 'alice@acme.dev' }],
  [54, { ...CART_POD, mutators: [INJECTION] }],
  [53, { ...CART_POD, mutators: [INJECTION] }],
  [48, { ...OLD_MACHINE, verb: 'list' }],
  [47, { ...OLD_MACHINE, name: 'worker-7' }],
  [41, { ...UNCHECKED, target: 'apps/v1/deployments', namespace: 'payments', name: 'ledger' }],
  [40, { ...UNCHECKED, target: '/v1/services', namespace: 'search', name: 'index' }],
  [33, { ...SHELL, error: DENIAL }],
  [30, { ...SHELL, annotations: auditedBy('pinned-images', 'images must be pinned to a digest') }],
  [5, { ...CART_POD, mutators: [INJECTOR], error: FAILED_INJECTION }],
];

/** The last hour of the demo's cluster. */
export function demoLog(now: number): LogFile {
  const events = REQUESTS.map(([minutes, request]) =>
    auditEvent({ ...request, time: timeText(now - minutes * MINUTE_MS) }),
  );
  return logInMemory(
    "The demo's log",
    Buffer.from(events.map((event) => JSON.stringify(event)).join('\n')),
  );
}
