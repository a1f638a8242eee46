// Manifests as people write them, and webhooks that ask about what the API server fills in.
import { crd, GROUP, rule, version } from '@/lib/model/examples/builders';
import type { LabelSelector } from '@/lib/model/snapshot/objects';
import type { PlannedConfiguration } from './generate';

export const DEPLOYER = 'system:serviceaccount:default:deployer';

const spec = {
  type: 'object',
  default: {},
  properties: { replicas: { type: 'integer', default: 3 }, paused: { type: 'boolean' } },
};

export const PASTE_WORLD = [
  crd({
    group: `pasted.${GROUP}`,
    versions: [
      version('v1', { schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } }),
    ],
  }),
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'deployer' },
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'User', name: DEPLOYER }],
  },
  {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'defaults', namespace: 'default' },
    spec: { limits: [{ type: 'Container', default: { memory: '1Gi' } }] },
  },
  {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'stored', namespace: 'default', labels: { app: 'web', env: 'dev' } },
    data: { mode: 'old' },
  },
];

const template = (restartPolicy: string): string => `
  template:
    metadata: {labels: {app: web}}
    spec:
      restartPolicy: ${restartPolicy}
      containers: [{name: app, image: "app:1", resources: {requests: {cpu: 0.5}}}]`;

const STORED = '{apiVersion: v1, kind: ConfigMap, metadata: {name: stored, labels: {tier: db}}}';

export interface Paste {
  readonly verb: 'create' | 'apply' | 'delete';
  readonly text: string;
}

const created = (text: string): Paste => ({ verb: 'create', text });

export const PASTES: Readonly<Record<string, Paste>> = {
  'a Service with no type': created(`
apiVersion: v1
kind: Service
metadata: {name: web, labels: {app: web}, annotations: {skip: "true"}}
spec: {type: "", ports: [{port: 80, targetPort: 0}]}`),
  'a Deployment with no replicas': created(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {}, creationTimestamp: null}
status: {replicas: 7}
spec:
  paused: false
  selector: {matchLabels: {app: web}}${template('Always')}`),
  'a DaemonSet': created(`
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}${template('Always')}`),
  'a Job with labels only in its template': created(`
apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec:${template('Never')}`),
  'a Job with labels of its own': created(`
apiVersion: batch/v1
kind: Job
metadata: {name: web, labels: {tier: db}}
spec:${template('Never')}`),
  'a Job with no labels at all': created(`
apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}}}`),
  'a ReplicationController': created(`
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 0${template('Always')}`),
  'a Pod with a generated name': created(`
apiVersion: v1
kind: Pod
metadata: {generateName: web-}
spec:
  hostNetwork: false
  tolerations: [{key: spot, operator: Exists}]
  containers:
    - name: app
      image: "app:1"
      securityContext: {privileged: false}
      resources: {limits: {cpu: 1}, requests: {cpu: 100m, ephemeral-storage: 1024Mi}}`),
  'a Secret with stringData': created(`
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {mode: b2xk}
stringData: {mode: new}`),
  'a claim': created(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: web, finalizers: [acme.dev/keep]}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.5Gi}}}`),
  'a Namespace': created('{apiVersion: v1, kind: Namespace, metadata: {name: web}}'),
  'a custom object with no spec': created(
    `{apiVersion: pasted.${GROUP}/v1, kind: Widget, metadata: {name: web}}`,
  ),
  'a custom object with a null': created(
    `{apiVersion: pasted.${GROUP}/v1, kind: Widget, metadata: {name: web}, spec: {replicas: null, paused: false}}`,
  ),
  'an update': { verb: 'apply', text: STORED },
  'a deletion': { verb: 'delete', text: STORED },
};

/** These must be decided for whatever is created. */
export const EVERYDAY = [
  "'system:authenticated' in request.userInfo.groups",
  "'system:serviceaccounts' in request.userInfo.groups",
  "request.userInfo.groups.exists(g, g == 'system:serviceaccounts:default')",
  '!has(object.metadata.ownerReferences)',
  "has(object.metadata.labels) && 'app' in object.metadata.labels",
  "has(object.metadata.annotations) && 'skip' in object.metadata.annotations",
  "object.metadata.?labels.app.orValue('') == 'web'",
  "object.metadata.annotations['skip'] == 'true'",
  "object.metadata.?annotations.orValue({}).exists(key, key.startsWith('sk'))",
];

const ON_WHAT_IS_FILLED_IN = [
  "object.spec.type == 'ClusterIP'",
  'object.spec.replicas > 0',
  'has(object.spec.paused)',
  'has(object.metadata.annotations)',
  'size(object.metadata.labels) == 1',
  "object.metadata.name.startsWith('web')",
  "object.metadata.labels.env == 'dev'",
  "object.spec.containers.all(c, c.imagePullPolicy == 'IfNotPresent')",
  'size(object.spec.tolerations) == 1',
  "object.spec.tolerations.all(t, t.key == 'spot')",
  "object.spec.?type.orValue('none') == 'none'",
  "oldObject.metadata.labels.app == 'web'",
  'object.metadata.labels == oldObject.metadata.labels',
  "oldObject.data.mode == 'old'",
];

const SELECTORS: LabelSelector[] = [
  { matchLabels: { app: 'web' } },
  { matchLabels: { tier: 'db' } },
  { matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] },
  { matchExpressions: [{ key: 'job-name', operator: 'Exists' }] },
];

const common = {
  rules: [rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['*'] })],
  failurePolicy: 'Ignore',
} as const;

/** Under Ignore, a condition and its negation tell true, false and an error apart. */
function asking(expressions: readonly string[]): PlannedConfiguration['webhooks'] {
  return expressions
    .flatMap((expression) => [expression, `!(${expression})`])
    .map((expression) => ({ ...common, matchConditions: [{ name: 'asked', expression }] }));
}

/** The API server changes an object between the two phases, so both are asked. */
export const PASTE_CONFIGURATIONS: PlannedConfiguration[] = (
  ['mutating', 'validating'] as const
).flatMap((type) => [
  { type, name: 'all', webhooks: [common] },
  { type, name: 'everyday', webhooks: asking(EVERYDAY) },
  { type, name: 'filled-in', webhooks: asking(ON_WHAT_IS_FILLED_IN) },
  {
    type,
    name: 'selectors',
    webhooks: SELECTORS.map((objectSelector) => ({ ...common, objectSelector })),
  },
]);
