// Each expression meets each request. Hookscope may say that it does not know, but never the wrong thing.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { awaitConfigurations, readSnapshot } from '@/e2e/differential/observe';
import { startBackend, type Backend } from '@/e2e/support/backend';
import { startControlPlane, type ControlPlane } from '@/e2e/support/control-plane';
import { crd, GROUP, rule, validating, webhook } from '@/lib/model/examples/builders';
import { explain } from '@/lib/questions/simulator/explain';
import type { Request } from '@/lib/questions/simulator/request';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

const ORDINARY = [
  "object.metadata.name == 'web'",
  "object.metadata.namespace == 'default'",
  "object.metadata.labels['app'] == 'web'",
  "object.metadata.labels.missing == 'x'",
  "object.metadata.annotations['a.b/c'] == 'x'",
  "'app' in object.metadata.labels",
  "!('skip' in object.metadata.labels)",
  'has(object.metadata)',
  'has(object.metadata.labels)',
  'has(object.missing.deeper)',
  'has(oldObject.spec)',
  'object == null',
  "oldObject != null && oldObject.metadata.name == 'web'",
  'object.missing == 1 || true',
  'object.missing == 1 && false',
  'object.missing == 1 || false',
  "(object != null ? object : oldObject).metadata.name == 'web'",
  "request.operation == 'DELETE' ? oldObject.kind == 'Pod' : object.kind == 'Pod'",
  "request.namespace in ['default', 'kube-system']",
  "request.subResource != 'status'",
  'has(request.namespace)',
  "request.name.matches('^w[a-z]+$')",
  'request.kind.version == request.resource.version',
  "request.requestKind.kind == 'PodExecOptions'",
  "'system:masters' in request.userInfo.groups",
  "request.userInfo.groups.exists(g, g.startsWith('system:nodes'))",
  'request.dryRun == true',
  "object.apiVersion.endsWith('/v1')",
  "object.spec.containers.exists(c, c.image.startsWith('registry.'))",
  "object.spec.containers.all(c, has(c.env) && c.env.all(e, e.name != 'DEBUG'))",
  "object.spec.containers.all(c, c.env.exists(e, e.name == 'MODE'))",
  "object.spec.containers.exists(c, c.env.exists(e, e.name == 'MODE'))",
  "object.spec.containers.exists_one(c, c.name == 'app')",
  "object.spec.containers.filter(c, c.image.contains(':')).size() == 2",
  "object.spec.containers.map(c, c.name) == ['app', 'proxy']",
  "object.spec.containers.exists(c, c.image.split(':')[1] == 'latest')",
  "object.spec.containers[5].name == 'app'",
  "object.metadata.labels.exists(key, key.startsWith('ap'))",
  "object.metadata.name.upperAscii() + '!' == 'WEB!'",
  "object.metadata.name.replace('w', 'd').substring(0, 2) == 'de'",
  "object.metadata.name.indexOf('e') == 1",
  'size(object.metadata.name) > 2',
  'object.spec.size == 3',
  'object.spec.size == 3.0',
  'object.spec.size > 2.5',
  'object.spec.size / 2 == 1',
  'object.spec.size / 0 == 1',
  'object.spec.ratio < 1',
  'object.spec.ratio * 2.0 == 1.0',
  "object.spec.size == '3'",
  "object.command[0] == 'sh'",
];

const ASKING_THE_AUTHORIZER = [
  "authorizer.group('').resource('pods').check('create').allowed()",
  "!authorizer.requestResource.check('breakglass').allowed()",
];

const TRICKY = [
  "object.?metadata.?labels.?app.orValue('') == 'web'",
  "object.metadata.labels[?'skip'].hasValue()",
  'namespaceObject == null',
  "quantity('1Gi').isGreaterThan(quantity('1Mi'))",
  "object.metadata.name.find('[a-z]') == 'w'",
  'object.spec.size + 0.5 > 3.0',
  'object.spec.size in [3.0, 4.0]',
  "object.spec.size.startsWith('3')",
  "object.spec.size > 'a'",
  'object.spec.size * 9223372036854775807 > 0',
  'object.spec.size.deeper == 1',
  'has(object.spec.size.deeper)',
  'has(object.metadata.name.deeper)',
  'has(object.spec.containers.name)',
  'has(object.spec.nothing)',
  'object.spec.nothing == null',
  "'nothing' in object.spec",
  "object.spec.containers['name'] == 'app'",
  "object.spec.containers.exists(c, c.image.split(':', 2)[1] == '1' && c.env.size() > 0)",
  "'aaa'.replace('a', 'b', 2) == 'bba'",
  "'ab'.replace('', '-') == '-a-b-'",
  "'abab'.lastIndexOf('ab', 1) == 0",
  "' a '.trim() == 'a'",
  "['a', 'b'].join('/') == 'a/b'",
  "object.spec.containers[-1].name == 'proxy'",
  "object.spec.containers[0.0].name == 'app'",
  "'app' in object",
  'size(object) > 0',
  'type(object.spec.size) == int',
  "string(object.spec.ratio) == '0.5'",
  'int(object.metadata.name) == 0',
  "size('né😀') == 3",
  "'é😀x'.indexOf('x') == 2",
  "'é😀x'.charAt(2) == 'x'",
  "'é😀x'.substring(2) == 'x'",
  "'😀' > '～'",
  "'É'.lowerAscii() == 'É'",
  "'a,b,c'.split(',', 2) == ['a', 'b,c']",
  "'😀'.split('').size() == 1",
  "'aa'.replace('a', '$&$&') == '$&$&$&$&'",
  "object.metadata.name.matches('(?i)^WEB$')",
  "'%d'.format([object.spec.size]) == '3'",
  "'%.1f'.format([1234.5]) == '1234.5'",
  "'%s'.format([['a']]) == '[a]'",
  "timestamp('2026-01-01T00:00:00Z') + duration('1h') > timestamp('2026-01-01T00:30:00Z')",
  "has(request.userInfo.extra) && 'a' in request.userInfo.extra",
  "request.options.kind == 'CreateOptions'",
  'request.options == null',
  "request.userInfo.uid == '1'",
  'object.spec.targetCPUUtilizationPercentage == 50',
  'has(object.spec.metrics)',
  'object.stdin == true',
];

const EXPRESSIONS = [...ORDINARY, ...TRICKY, ...ASKING_THE_AUTHORIZER];
const metadata = { name: 'web', labels: { app: 'web' } };
const pod = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata,
  spec: {
    containers: [
      { name: 'app', image: 'registry.acme.dev/app:1', env: [{ name: 'MODE', value: 'a' }] },
      { name: 'proxy', image: 'proxy:latest' },
    ],
  },
};
const PODS = '/api/v1/namespaces/default/pods';
const onPods = { group: '', version: 'v1', resource: 'pods', namespace: 'default' };

interface Case {
  readonly title: string;
  readonly method: string;
  readonly path: string;
  readonly request: Request;
  readonly isWhole: boolean;
}

const CASES: Case[] = [
  {
    title: 'creating a pod',
    method: 'POST',
    path: `${PODS}?dryRun=All`,
    request: {
      ...onPods,
      operation: 'CREATE',
      object: { ...pod, metadata: { name: 'new', labels: {} } },
    },
    isWhole: true,
  },
  {
    title: 'deleting a pod',
    method: 'DELETE',
    path: `${PODS}/web?dryRun=All`,
    request: { ...onPods, operation: 'DELETE', oldObject: pod },
    isWhole: true,
  },
  {
    title: 'exec in a pod',
    method: 'POST',
    path: `${PODS}/web/exec?command=sh&stdout=true`,
    request: {
      ...onPods,
      subresource: 'exec',
      operation: 'CONNECT',
      name: 'web',
      object: { apiVersion: 'v1', kind: 'PodExecOptions', command: ['sh'], stdout: true },
      dryRun: false,
    },
    isWhole: true,
  },
  {
    title: 'exec with unknown options',
    method: 'POST',
    path: `${PODS}/web/exec?command=sh&stdin=true`,
    request: { ...onPods, subresource: 'exec', operation: 'CONNECT', name: 'web', dryRun: false },
    isWhole: false,
  },
  {
    title: 'a cluster-scoped custom object, relabelled as v1',
    method: 'POST',
    path: `/apis/${GROUP}/v1beta1/widgets?dryRun=All`,
    request: {
      group: GROUP,
      version: 'v1beta1',
      resource: 'widgets',
      operation: 'CREATE',
      object: {
        apiVersion: `${GROUP}/v1beta1`,
        kind: 'Widget',
        metadata: { ...metadata, namespace: 'default', annotations: {} },
        spec: { size: 3, ratio: 0.5, nothing: null },
      },
    },
    isWhole: true,
  },
  {
    title: 'an autoscaler, converted to v1',
    method: 'POST',
    path: '/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers?dryRun=All',
    request: {
      group: 'autoscaling',
      version: 'v2',
      resource: 'horizontalpodautoscalers',
      namespace: 'default',
      operation: 'CREATE',
      object: {
        apiVersion: 'autoscaling/v2',
        kind: 'HorizontalPodAutoscaler',
        metadata,
        spec: {
          maxReplicas: 2,
          scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
          metrics: [
            {
              type: 'Resource',
              resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 50 } },
            },
          ],
        },
      },
    },
    isWhole: false,
  },
];

let plane: ControlPlane;
let backend: Backend;
let snapshot: Snapshot;

beforeAll(async () => {
  [plane, backend] = await Promise.all([startControlPlane({ audit: false }), startBackend()]);
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  const versions = ['v1beta1', 'v1'].map((name) => ({
    name,
    served: true,
    storage: name === 'v1',
    schema,
  }));
  await plane.apply(crd({ scope: 'Cluster', versions }));
  await plane.request('POST', PODS, pod);

  // An expression and its negation, under Ignore: if neither is called, it is an error.
  const webhooks = EXPRESSIONS.flatMap((expression, index) =>
    Object.entries({ true: `(${expression}) ? true : false`, false: `!(${expression})` }).map(
      ([truth, asked]) =>
        webhook({
          name: `${truth}.${index}.dev`,
          clientConfig: backend.clientConfig(`/${truth}.${index}.dev`),
          failurePolicy: 'Ignore',
          timeoutSeconds: 30,
          matchConditions: [{ name: 'asked', expression: asked }],
          rules: [
            rule({
              apiGroups: ['*'],
              resources: ['pods/*', 'widgets', 'horizontalpodautoscalers'],
              operations: ['*'],
            }),
          ],
        }),
    ),
  );
  const path = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
  const { status, body } = await plane.request('POST', path, validating(webhooks));
  expect(status, JSON.stringify(body)).toBe(201);
  await awaitConfigurations(plane, 'validating');
  snapshot = await readSnapshot(plane);
});

afterAll(() => Promise.all([plane?.stop(), backend?.stop()]));

describe.each(CASES)('$title', ({ method, path, request, isWhole }) => {
  const truthOf = (called: string[], index: number) =>
    ['true', 'false'].find((truth) => called.includes(`${truth}.${index}.dev`)) ?? 'error';
  let results: { expression: string; real: string; ours: string }[];

  beforeAll(async () => {
    backend.reviews.length = 0;
    await plane.request(method, path, request.operation === 'CREATE' ? request.object : undefined);
    const reallyCalled = backend.reviews.map((review) => review.path.slice(1));
    const userInfo = {
      username: 'admin',
      uid: '1',
      groups: ['system:masters', 'system:authenticated'],
    };
    const { called, undecided } = explain(snapshot, { dryRun: true, userInfo, ...request });
    results = EXPRESSIONS.map((expression, index) => ({
      expression,
      real: truthOf(reallyCalled, index),
      ours: undecided.some((each) => each.webhook === `true.${index}.dev`)
        ? 'unknown'
        : truthOf(
            called.map((each) => each.webhook),
            index,
          ),
    }));
  });

  test('is never judged wrongly', () => {
    expect(new Set(results.map(({ real }) => real))).toEqual(new Set(['true', 'false', 'error']));
    expect(results.filter(({ real, ours }) => ours !== 'unknown' && ours !== real)).toEqual([]);
  });

  test(isWhole ? 'decides all but the authorizer' : 'decides those about the request', () => {
    const due = isWhole
      ? [...ORDINARY, ...TRICKY]
      : ORDINARY.filter((expression) => !expression.includes('object'));
    expect(
      results.filter(({ expression, ours }) => ours === 'unknown' && due.includes(expression)),
    ).toEqual([]);
  });
});
