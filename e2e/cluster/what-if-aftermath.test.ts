// Asks what a drain, a crash or an uninstall would do, and then lets the real tools do it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { awaitConfigurations, minorVersionOf } from '@/e2e/differential/observe';
import { startServiceBackend } from '@/e2e/support/backend';
import { startControlPlane, type ControlPlane } from '@/e2e/support/control-plane';
import { runHookscope, serveHookscope } from '@/e2e/support/hookscope';
import { runCommand } from '@/e2e/support/processes';
import { tool } from '@/e2e/support/tools';
import { podRule, validator } from '@/lib/model/examples/builders';
import { node } from '@/lib/model/examples/diagnostics';

let plane: ControlPlane;
beforeAll(async () => {
  const controllers = [
    'deployment',
    'replicaset',
    'serviceaccount',
    'disruption',
    'taint-eviction-controller',
    // Taint eviction finds a node's pods by an index that this controller adds.
    'daemonset',
  ];
  plane = await startControlPlane({ audit: false, controllers });
  await plane.apply([node('spare', { zone: 'west' })]);
});
afterAll(() => plane?.stop());

const podsOf = async (name) =>
  (await plane.request('GET', `/api/v1/namespaces/${name}/pods`)).body.items;

/** A Deployment behind a webhook, all called `name`. Its first pod is on the node of that name. */
async function install(name, ready: boolean[], fields = {}) {
  const backend = await startServiceBackend(plane, { name, namespace: name });
  await plane.apply(node(name, { zone: 'east' }));
  await plane.kubectl([
    'create',
    'deployment',
    name,
    '--image=a',
    '-n',
    name,
    `--replicas=${ready.length}`,
  ]);
  await expect.poll(() => podsOf(name)).toHaveLength(ready.length);

  const endpoints = [];
  for (const [index, { metadata }] of (await podsOf(name)).entries()) {
    const path = `/api/v1/namespaces/${name}/pods/${metadata.name}`;
    const nodeName = index === 0 ? name : 'spare';
    await plane.request('POST', `${path}/binding`, {
      metadata: { name: metadata.name },
      target: { name: nodeName },
    });
    const conditions = [{ type: 'Ready', status: ready[index] ? 'True' : 'False' }];
    await plane.request('PATCH', `${path}/status`, { status: { phase: 'Running', conditions } });
    endpoints.push({
      addresses: [`192.0.2.${index + 10}`],
      nodeName,
      conditions: { ready: ready[index] },
      targetRef: { kind: 'Pod', namespace: name, name: metadata.name },
    });
  }
  const slice = `/apis/discovery.k8s.io/v1/namespaces/${name}/endpointslices/${name}`;
  await plane.request('PATCH', slice, { endpoints });

  const configuration = validator(
    {
      name: `${name}.acme.dev`,
      clientConfig: backend.clientConfig(),
      rules: [podRule({ resources: ['secrets'] })],
      ...fields,
    },
    { name },
  );
  await plane.apply(configuration);
  await awaitConfigurations(plane, 'validating');
  onTestFinished(async () => {
    await plane.kubectl(['delete', 'validatingwebhookconfiguration', name, '--ignore-not-found']);
    await backend.stop();
  });
  return { backend, configuration, firstPod: endpoints[0].targetRef.name };
}

async function without(loss, source = ['--kubeconfig', plane.kubeconfig], input?) {
  const args = ['diff', '--without', loss, '-o', 'json', ...source];
  const { stdout, stderr } = await runHookscope(args, { input });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test.each([
  ['spare-pod', [true, true], [{ minAvailable: 1 }], 201],
  ['no-spare', [true, true], [{ minAvailable: 2 }], 429],
  ['two-budgets', [true, true], [{ minAvailable: 1 }, { maxUnavailable: 1 }], 500],
  ['unready-met', [false, true], [{ minAvailable: 1 }], 201],
  ['unready-unmet', [false, true], [{ minAvailable: 2 }], 429],
  [
    'always-allow',
    [false, true],
    [{ minAvailable: 2, unhealthyPodEvictionPolicy: 'AlwaysAllow' }],
    201,
  ],
])('a drain is held up just if the eviction is refused: %s', async (name, ready, specs, code) => {
  const { firstPod } = await install(name, ready);
  const budgets = `/apis/policy/v1/namespaces/${name}/poddisruptionbudgets`;
  for (const [index, spec] of specs.entries()) {
    await plane.request('POST', budgets, {
      metadata: { name: `budget-${index}` },
      spec: { ...spec, selector: { matchLabels: { app: name } } },
    });
    await expect
      .poll(async () => (await plane.request('GET', `${budgets}/budget-${index}`)).body.status)
      .toMatchObject({ expectedPods: 2, currentHealthy: ready.filter(Boolean).length });
  }

  const { drain } = (await without(`node/${name}`)).whatIf;
  const { status } = await plane.request(
    'POST',
    `/api/v1/namespaces/${name}/pods/${firstPod}/eviction`,
    { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: firstPod } },
  );
  expect(status).toBe(code);
  expect(drain.map(({ pods }) => pods)).toEqual(code === 201 ? [] : specs.map(() => [firstPod]));
});

test('a backend that must approve the deletion of its own pod does not survive a crash', async ({
  skip,
}) => {
  skip(
    (await minorVersionOf(plane)) < 34,
    'Taint eviction needs the index, which 1.30 does not add.',
  );
  const rules = [podRule({ operations: ['DELETE'] })];
  const { backend, firstPod } = await install('crash', [true], { rules });
  const { whatIf, findings } = await without('node/crash');
  expect(whatIf.backends).toMatchObject([
    { comesBack: 'no', message: expect.stringContaining('The deletion of its old pods') },
  ]);
  expect(findings.resolved).toEqual([]);

  backend.setHandler(() => {
    throw new Error('crashed');
  });
  await plane.kubectl(['taint', 'node', 'crash', 'crashed=:NoExecute']);
  await expect.poll(() => backend.reviews.length).toBeGreaterThan(1);
  expect((await podsOf('crash')).map(({ metadata }) => metadata.name)).toEqual([firstPod]);

  await plane.kubectl(['delete', 'validatingwebhookconfiguration', 'crash']);
  await awaitConfigurations(plane, 'validating');
  await plane.kubectl(['taint', 'node', 'crash', 'still-crashed=:NoExecute']);
  await expect.poll(() => podsOf('crash')).toHaveLength(2);
});

test('only labelled objects are said to be refused, and a zone outranks its pods', async () => {
  const objectSelector = { matchLabels: { tier: 'web' } };
  const { backend } = await install('labelled', [true], { objectSelector });
  await install('plain', [true], {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'default' } },
  });
  expect((await without('zone/east')).whatIf.message).toMatch(
    /^Without zone east, writes to secrets in default and some writes to secrets in .* \(those labelled tier=web\) would be refused/,
  );

  const served = await serveHookscope(['--kubeconfig', plane.kubeconfig]);
  onTestFinished(() => served.stop());
  const view = async () => (await fetch(`${served.url}/api/views/whatIf`)).text();
  await expect.poll(view).toContain('"ranked":[{"loss":"zone/east"');

  await backend.stop();
  const create = async (labels) => {
    const path = '/api/v1/namespaces/kube-public/secrets?dryRun=All';
    return (await plane.request('POST', path, { metadata: { name: 'a', labels } })).status;
  };
  expect([await create({}), await create({ tier: 'web' })]).toEqual([201, 500]);
});

test.each([
  ['chart', true],
  ['hand', false],
])('helm uninstall heeds `keep` that was written by %s: %s', async (name, isKept) => {
  const { configuration, backend } = await install(name, [true]);
  await plane.kubectl(['delete', 'validatingwebhookconfiguration', name]);
  const annotations = isKept ? { 'helm.sh/resource-policy': 'keep' } : {};
  const chart = join(plane.folder, name);
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(
    join(chart, 'Chart.yaml'),
    JSON.stringify({ apiVersion: 'v2', name, version: '1.0.0' }),
  );
  writeFileSync(
    join(chart, 'templates/service.yaml'),
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'charted', annotations },
      spec: { selector: { app: name }, ports: [{ name: 'https', port: backend.service.port }] },
    }),
  );
  const helm = async (...args) => {
    const flags = ['-n', name, '--kubeconfig', plane.kubeconfig];
    expect(await runCommand(tool('helm'), [...args, ...flags])).toMatchObject({ code: 0 });
  };
  await helm('install', name, chart);
  await plane.kubectl([
    'annotate',
    'service',
    'charted',
    '-n',
    name,
    '--overwrite',
    'helm.sh/resource-policy=keep',
  ]);
  configuration.webhooks[0].clientConfig.service.name = 'charted';
  await plane.apply(configuration);

  const snapshot = (await runHookscope(['snapshot', '--kubeconfig', plane.kubeconfig])).stdout;
  const loss = `release/${name}/${name}`;
  for (const { findings, whatIf } of [
    await without(loss),
    await without(loss, ['-f', '-'], snapshot),
  ]) {
    expect(findings.new.some(({ check }) => check === 'orphaned-configuration')).toBe(!isKept);
    expect(whatIf.unknown.join().includes('kubectl-annotate wrote')).toBe(!isKept);
  }
  await helm('uninstall', name);
  const { status } = await plane.request('GET', `/api/v1/namespaces/${name}/services/charted`);
  expect(status).toBe(isKept ? 200 : 404);
});

test.each([
  [
    'argo',
    'application/argo',
    'annotate',
    ['argocd.argoproj.io/tracking-id=argo:/Service:argo/argo'],
  ],
  [
    'flux',
    'kustomization/git/flux',
    'label',
    ['kustomize.toolkit.fluxcd.io/name=flux', 'kustomize.toolkit.fluxcd.io/namespace=git'],
  ],
])('what %s has installed can be removed', async (name, loss, verb, marks) => {
  await install(name, [true]);
  await plane.kubectl([verb, 'service', name, '-n', name, ...marks]);
  expect((await without(loss)).whatIf).toMatchObject({
    state: 'refused',
    backends: [{ comesBack: 'no', message: 'Its Service would be gone.' }],
  });
});
