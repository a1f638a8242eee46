import { expect, it } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import {
  clientConfig,
  crd,
  endpointSlice,
  mutating,
  outside,
  podRule,
  runningApp,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { counters } from '@/lib/model/examples/counters';
import { event, failedCall } from '@/lib/model/examples/diagnostics';
import { analyse } from './analysis';
import { incidentsOf } from './incidents';
import { verdictDocument } from './verdict-document';

const analysisOf = (objects, options?) =>
  analyse(exampleCapture(objects, options), { config: NO_CONFIG, target: { context: 'example' } });
const incidentsIn = (objects, options?) => incidentsOf(analysisOf(objects, options));

function app(name, { caBundle, rules, writtenAt, manager = 'argocd-controller', ready = 2 } = {}) {
  const fields = {
    name: `${name}.acme.dev`,
    clientConfig: clientConfig({ app: name, caBundle }),
    namespaceSelector: outside('kube-system', `${name}-system`),
    ...(rules && { rules }),
  };
  const managedFields = writtenAt && [{ manager, time: `2025-12-31T23:${writtenAt}Z` }];
  return [
    ...runningApp(name),
    endpointSlice({ app: name, ready }),
    validator(fields, { name, managedFields }),
  ];
}

it('makes one incident of a backend with a mutator, a validator, a conversion and a lock-out', () => {
  const incidents = incidentsIn([
    endpointSlice({ ready: 0 }),
    mutating([webhook({ name: 'pods.shop.acme.dev', rules: [podRule()] })]),
    validator(),
    crd({ conversion: clientConfig({ path: '/convert' }) }),
  ]);
  expect(incidents).toMatchObject([
    {
      id: 'shop-system:shop-webhook',
      severity: 'critical',
      title: 'shop is down',
      effect: 'Pods cannot be created in any namespace',
      check: 'service-without-endpoints',
      resources: ['pods', 'widgets.shop.acme.dev'],
      link: '/incidents/shop-system:shop-webhook?cluster=example',
    },
  ]);
  expect(incidents[0].findings.map((id) => id.split(':')[0])).toEqual(
    expect.arrayContaining(['conversion-unreachable', 'blocks-own-pods']),
  );
});

it('keeps its id when the Event is followed by the endpoints', () => {
  const failing = [validator({ rules: [podRule()] }), event()];
  const [[early], [late]] = [failing, [...failing, endpointSlice({ ready: 0 })]].map((each) =>
    incidentsIn(each),
  );
  expect([early.check, late.check]).toEqual(['calls-failing', 'service-without-endpoints']);
  expect(late).toMatchObject({ id: early.id, title: early.title, since: early.since });
});

it('gives each part of a split incident its own id and link', () => {
  const analysis = analysisOf([...app('able', { ready: 0 }), ...app('baker', { ready: 0 })]);
  const ongoing = () => ({ id: 'earlier', from: '2025-12-31T23:00:00.000Z' });
  const [kept, split] = incidentsOf({ ...analysis, ongoing });
  expect([kept.id, split.id]).toEqual(['earlier', split.findings[0]]);
  expect(split.link).toBe(`/incidents/${split.id}?cluster=example`);
});

it("leads with the webhook that keeps another backend's pods from starting", () => {
  const refused = event({
    namespace: 'able-system',
    involvedObject: { kind: 'ReplicaSet', namespace: 'able-system', name: 'able-webhook-7d9c5b' },
    message: `Error creating: ${failedCall({ webhook: 'zinc.acme.dev', app: 'zinc' })}`,
  });
  const down = [...app('able', { ready: 0 }), ...app('zinc', { ready: 0, rules: [podRule()] })];
  expect(incidentsIn(down).map(({ title }) => title)).toEqual(['zinc is down', 'able is down']);
  expect(incidentsIn([...down, refused])).toMatchObject([
    {
      title: 'zinc is down',
      findings: expect.arrayContaining(['service-without-endpoints:able-system:able-webhook']),
    },
  ]);
});

it.each([
  ['one apply', { writtenAt: '56:02' }, ['One change to caBundle took down a and b']],
  ['an apply an hour before', { writtenAt: '00:00' }, ['a is down', 'b is down']],
  ['another manager', { writtenAt: '56:02', manager: 'helm' }, ['a is down', 'b is down']],
])('groups emptied CA bundles by their change: %s', (_, second, titles) => {
  const objects = [
    ...app('a', { caBundle: '', writtenAt: '55:58' }),
    ...app('b', { caBundle: '', ...second }),
  ];
  expect(incidentsIn(objects).map(({ title }) => title)).toEqual(titles);
});

it('does not blame one install for two crashes', () => {
  const crashed = { ready: 0, writtenAt: '56:00' };
  expect(incidentsIn([...app('a', crashed), ...app('b', crashed)])).toHaveLength(2);
});

it.each([
  ['a version that bypasses Exact', [validator({ matchPolicy: 'Exact' })], [], []],
  ['calls that are merely slow', [validator()], [{ calls: 40, seconds: 2 }], []],
  [
    'calls near the timeout',
    [validator()],
    [{ calls: 40, seconds: 8 }],
    ['shop is close to its timeout'],
  ],
  [
    'calls that fail open',
    [validator({ failurePolicy: 'Ignore' })],
    [{ calls: 9, failedOpen: 9 }],
    ['shop is down'],
  ],
])('of %s', (_, objects, counted, titles) => {
  const incidents = incidentsIn(objects, { counters: [counters(counted)] });
  expect(incidents.map(({ title }) => title)).toEqual(titles);
});

it('gives the verdict in a few KB, however many namespaces there are', () => {
  const namespaces = Array.from({ length: 2000 }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: `tenant-${index}` },
  }));
  const document = verdictDocument(analysisOf([...namespaces, ...app('a', { ready: 0 })]));
  expect(document.incidents[0].totals.namespaces).toBeGreaterThan(2000);
  expect(JSON.stringify(document).length).toBeLessThan(3000);
});
