// Real controllers meet real failures, and nobody pastes anything.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { mutating, namespace, podRule, validator, webhook } from '@/lib/model/examples/builders';
import { startServiceBackend } from '../support/backend';
import { createAuthority } from '../support/certificates';
import { startControlPlane, type ControlPlane } from '../support/control-plane';
import { cell, expectAccessible, open, test } from './fixtures';

const TENANT = { tier: 'tenant' };
const verdictOn = (page: Page) => page.getByRole('region', { name: 'Verdict' });

function replicaSet(name: string) {
  const metadata = { labels: { app: name } };
  const template = { metadata, spec: { containers: [{ name: 'app', image: 'app' }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name, namespace: 'payments' },
    spec: { replicas: 1, selector: { matchLabels: metadata.labels }, template },
  };
}

async function tryPod(plane: ControlPlane) {
  const pod = { metadata: { name: 'probe' }, spec: replicaSet('probe').spec.template.spec };
  return (await plane.request('POST', '/api/v1/namespaces/payments/pods?dryRun=All', pod)).status;
}

async function untilEvent(plane: ControlPlane, name: string) {
  const path = `/api/v1/namespaces/payments/events?fieldSelector=type=Warning,involvedObject.name=${name}`;
  await expect
    .poll(async () => (await plane.request<{ items: [] }>('GET', path)).body.items.length, {
      intervals: [50],
    })
    .toBeGreaterThan(0);
}

async function startTenant(lasting, fields = {}) {
  const plane = await lasting(startControlPlane({ controllers: ['replicaset'], audit: false }));
  const backend = await lasting(startServiceBackend(plane));
  const configure = (changes = {}) =>
    plane.apply(
      validator({
        clientConfig: backend.clientConfig(),
        rules: [podRule()],
        namespaceSelector: { matchLabels: TENANT },
        timeoutSeconds: 1,
        ...fields,
        ...changes,
      }),
    );
  await plane.apply({ ...namespace('payments'), metadata: { name: 'payments', labels: TENANT } });
  await configure();
  await expect
    .poll(async () => (await tryPod(plane)) === 201 && backend.reviews.length)
    .toBeGreaterThan(0);
  return { plane, backend, configure };
}

test('each kind of failed call becomes one critical finding, until it is mended', async ({
  page,
  serve,
  lasting,
}) => {
  test.setTimeout(180_000);
  const { plane, backend, configure } = await startTenant(lasting);
  const { url } = await serve(['--kubeconfig', plane.kubeconfig, '--traffic-interval', '2s']);
  const critical = async () =>
    (await (await fetch(`${url}/api/v1/report`)).json()).findings.filter(
      ({ severity }) => severity === 'critical',
    );
  await open(page, url);
  await expect(verdictOn(page)).toHaveText(
    /No failing calls seen in Events or the API server's counters/,
  );

  const faults = {
    'connection-refused': { cause: () => backend.stop(), mend: () => backend.start() },
    'unknown-authority': {
      cause: () =>
        configure({
          clientConfig: { ...backend.clientConfig(), caBundle: createAuthority().caBundle },
        }),
      mend: () => configure(),
    },
    timeout: {
      cause: () => backend.setHandler(() => sleep(1500, { allowed: true })),
      mend: () => backend.setHandler(),
    },
  };
  for (const [name, { cause, mend }] of Object.entries(faults)) {
    await cause();
    await expect.poll(() => tryPod(plane)).toBe(500);
    await plane.apply(replicaSet(name));
    await untilEvent(plane, name);
    const eventAt = Date.now();
    await expect(verdictOn(page)).toContainText(`payments/${name}`);
    console.info(`${name}: on the page ${Date.now() - eventAt} ms after its Event`);
    await expect(verdictOn(page).getByRole('heading')).toHaveText(
      /^Pods cannot be created in payments/,
    );
    await expect(cell(page, 'pods', 'v1')).toHaveAccessibleName(/create refusing/);
    expect(await critical()).toMatchObject([{ check: 'calls-failing', cause: name }]);

    await mend();
    await expect
      .poll(async () => (await tryPod(plane)) === 201 && (await critical()).length, {
        timeout: 40_000,
      })
      .toBe(0);
    await plane.request('DELETE', `/apis/apps/v1/namespaces/payments/replicasets/${name}`);
  }

  backend.setHandler(() => ({ allowed: false, status: { message: 'the label team is required' } }));
  await plane.apply(replicaSet('denied'));
  await untilEvent(plane, 'denied');
  await expect(verdictOn(page)).toHaveText(/No failing calls seen/, { timeout: 30_000 });
  await open(page, `${url}/changes`);
  await expect(
    page.getByRole('link', { name: 'calls-failing:webhooks:backend' }).first(),
  ).toBeVisible();
});

test('the way out of an outage is one click away, and lets the pods through', async ({
  page,
  serve,
  lasting,
}) => {
  const { plane, backend } = await startTenant(lasting);
  // It fails first, so no Event names the validator behind it.
  const inFront = {
    name: 'pod.shop.acme.dev',
    clientConfig: backend.clientConfig(),
    rules: [podRule()],
  };
  await plane.apply(mutating([webhook(inFront)]));
  await expect.poll(() => tryPod(plane).then(() => backend.reviews.length)).toBeGreaterThan(3);
  const { url } = await serve(['--kubeconfig', plane.kubeconfig]);
  await open(page, url);
  await backend.stop();
  await plane.apply(replicaSet('cart'));
  await expect(verdictOn(page)).toContainText('payments/cart');
  await expectAccessible(page);

  await verdictOn(page).getByRole('link', { name: 'Way out' }).click();
  await expect(page.getByRole('figure')).toContainText(
    /connection refused.*Reported by replicaset-controller/,
  );
  await expectAccessible(page);
  const commands = await page
    .getByRole('listitem', { name: /^Exclude/ })
    .getByRole('group', { name: 'Command', exact: true })
    .allInnerTexts();
  expect(commands).toHaveLength(2);
  expect(await plane.shell(commands.join(' && '))).toMatchObject({ code: 0 });
  await expect.poll(() => tryPod(plane)).toBe(201);
});

test('the counters show failures that leave no Event, open and closed', async ({
  page,
  serve,
  lasting,
}) => {
  const { plane, backend, configure } = await startTenant(lasting, { failurePolicy: 'Ignore' });
  const { url } = await serve(['--kubeconfig', plane.kubeconfig, '--traffic-interval', '2s']);
  await open(page, url);
  await expect(verdictOn(page)).toHaveText(/or the API server's counters/);
  const shownWhileTrying = (title: RegExp) =>
    expect
      .poll(() => tryPod(plane).then(() => verdictOn(page).innerText()), { timeout: 40_000 })
      .toMatch(title);

  await backend.stop();
  await shownWhileTrying(/Writes to pods pass unchecked/);
  await configure({ failurePolicy: 'Fail' });
  await shownWhileTrying(/Pods cannot be created in payments/);
});
