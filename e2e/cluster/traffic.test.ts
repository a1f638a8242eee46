import { afterAll, beforeAll, expect, test } from 'vitest';
import { awaitConfigurations } from '@/e2e/differential/observe';
import { startBackend, type Backend } from '@/e2e/support/backend';
import { startControlPlane, type ControlPlane } from '@/e2e/support/control-plane';
import { mutating, podRule, validating, webhook } from '@/lib/model/examples/builders';
import type { FailurePolicy } from '@/lib/model/snapshot/objects';
import { trafficOf } from '@/lib/questions/traffic/traffic';

let plane: ControlPlane;
let backend: Backend;
let metrics: string;
const began = Date.now();

beforeAll(async () => {
  [plane, backend] = await Promise.all([startControlPlane({ audit: false }), startBackend()]);
  backend.setHandler(({ name }) => {
    if (name === 'crash') throw new Error('crashed');
    return { allowed: name !== 'deny' };
  });
  const hook = (name: string, to: string, failurePolicy: FailurePolicy) =>
    webhook({
      name,
      failurePolicy,
      clientConfig: backend.clientConfig(),
      rules: [podRule({ resources: ['configmaps'] })],
      objectSelector: { matchLabels: { to } },
    });
  await plane.apply([
    validating([hook('a.acme.dev', 'closed', 'Fail'), hook('aa.acme.dev', 'open', 'Ignore')]),
    validating([hook('a.acme.dev', 'namesake', 'Fail')], { name: 'other' }),
    mutating([hook('a.acme.dev', 'mutating', 'Ignore')]),
  ]);
  await awaitConfigurations(plane, 'validating');
  await awaitConfigurations(plane, 'mutating');

  const requests = {
    closed: ['allow', 'allow', 'deny', 'deny', 'crash'],
    namesake: ['allow'],
    open: ['allow', 'deny', 'crash', 'crash'],
    mutating: ['allow', 'crash'],
  };
  for (const [to, names] of Object.entries(requests)) {
    for (const name of names) {
      const object = { metadata: { name, labels: { to } } };
      await plane.request('POST', '/api/v1/namespaces/default/configmaps?dryRun=All', object);
    }
  }
  metrics = (await plane.request<string>('GET', '/metrics')).body;
});

afterAll(() => Promise.all([plane?.stop(), backend?.stop()]));

test.each([
  ['validating', 'a.acme.dev', { calls: 6, denied: 2, failedClosed: 1, failedOpen: 0 }],
  ['validating', 'aa.acme.dev', { calls: 4, denied: 1, failedClosed: 0, failedOpen: 2 }],
  ['mutating', 'a.acme.dev', { calls: 2, denied: 0, failedClosed: 0, failedOpen: 1 }],
] as const)('counts the traffic of the %s name %s', (type, name, counts) => {
  const traffic = trafficOf(metrics, { type, webhook: name });
  expect(traffic).toMatchObject(counts);
  expect(traffic.latency.reduce((sum, { calls }) => sum + calls, 0)).toBe(counts.calls);
  expect(traffic.latency.at(0)?.upTo).toBe(0.005);
  expect(traffic.latency.at(-1)).toEqual({ calls: 0 });
  expect(traffic.meanSeconds).toBeGreaterThan(0);
});

test('shows no calls for a webhook that had none, and since when', () => {
  const { countedSince = '', ...counts } = trafficOf(metrics, {
    type: 'mutating',
    webhook: 'aa.acme.dev',
  });
  expect(counts).toEqual({ calls: 0, denied: 0, failedClosed: 0, failedOpen: 0, latency: [] });
  expect(Math.abs(Date.parse(countedSince) - began)).toBeLessThan(3_600_000);
});
