import { expect } from '@playwright/test';
import { serveHookscope, type Served } from '../support/hookscope';
import { banners, cell, expectAccessible, open, resourceNames, test } from './fixtures';

const MACHINES = 'machines.fleet.acme.dev';
const EXACT = 'match-policy-exact:validating:fleet-validating:validation.machine.fleet.acme.dev';
const ERROR =
  'Error from server (InternalError): Internal error occurred: failed calling webhook "inject.mesh.acme.dev": failed to call webhook: Post "https://mesh-webhook.mesh-system.svc:443/inject?timeout=10s": no endpoints available for service "mesh-webhook"';

let demo: Served;
test.beforeAll(async () => void (demo = await serveHookscope(['--demo'])));
test.afterAll(() => demo.stop());

/** Each link, and something that only its page says. */
const PAGES = {
  '/': 'On every resource',
  [`/?cell=${MACHINES}/v1alpha2&open=pods`]: 'Writes through v1alpha2 skip',
  '/?q=nothing-at-all': 'No resource matches these filters',
  [`/resources/${MACHINES}`]: 'All versions',
  '/resources/pods/v1': '/ephemeralcontainers',
  '/webhooks?q=fleet': 'Biggest risk',
  '/namespaces/billing': 'Pods need the label',
  '/incidents/signing-system:signing-webhook': 'Let requests pass',
  '/webhooks/inject.mesh.acme.dev': 'Blast radius',
  '/configurations/validating/serving-validating': 'Who writes which field',
  '/policies': 'Not enforced: only warns and audits',
  '/policies/pinned-images?beside=images.policy.acme.dev': 'Only the webhook',
  '/findings': 'Incident: ',
  [`/findings/${EXACT}`]: 'Evidence',
  '/checks': 'owner-namespace',
  '/checks/match-policy-exact': 'Mitigation',
  '/requirements': '1 met, 1 not met',
  '/requirements/production-replicas': 'deployments.apps/scale',
  '/triage': 'Paste an error',
  [`/triage?error=${encodeURIComponent(ERROR)}`]: 'Let requests pass',
  '/simulate?resource=pods&namespace=default': 'Called, in order',
  '/what-if': 'Single points of failure',
  '/what-if?without=zone/north-a': 'would be refused',
  '/changes': 'managedFields',
  '/diff': 'Nothing to compare yet',
  [`/diff?finding=${EXACT}`]: 'Resolved findings',
  '/clusters': 'Inputs of demo',
  '/webhooks/inject.mesh.acme.io': 'inject.mesh.acme.dev',
  '/findings/service-missing:gone:gone': 'Not firing now: no such object',
  '/?cluster=another': 'No such cluster',
  '/nowhere': 'No such page',
};

for (const [link, text] of Object.entries(PAGES)) {
  test(`${link.slice(0, 50)} is accessible, and fits half a screen`, async ({ page }) => {
    await open(page, demo.url + link);
    await expect(page.getByRole('main')).toContainText(text);
    await expectAccessible(page);

    await page.setViewportSize({ width: 720, height: 800 });
    const overflow = await page.getByRole('main').evaluate((it) => it.scrollWidth - it.clientWidth);
    expect(overflow).toBe(0);
  });
}

for (const link of ['/changes', '/clusters', '/configurations/validating/fleet-validating']) {
  test(`${link} scrolls its tables on a phone, and keeps their rows short`, async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await open(page, demo.url + link);
    const rows = page.getByRole('row');
    await expect(rows.first()).toBeAttached();
    const heights = await rows.evaluateAll((all) => all.map((row) => row.clientHeight));
    expect(Math.max(...heights)).toBeLessThan(200);
  });
}

test("an incident's box says which requests it counts namespaces for", async ({ page }) => {
  await open(page, `${demo.url}/incidents/signing-system:signing-webhook`);
  await expect(page.getByText('some requests in 3 of 19 namespaces')).toBeVisible();
});

test('a page has one title', async ({ page }) => {
  for (const [link, title] of [
    ['/triage', 'Triage'],
    ['/what-if', 'Outage or upgrade'],
  ]) {
    await open(page, demo.url + link);
    await expect(page).toHaveTitle(`${title} · Hookscope`);
    await expect(page.locator('title')).toHaveCount(1);
  }
});

test('a link is drawn, and labelled as a demo, before any script runs', async ({ browser }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(`${demo.url}/?cell=${MACHINES}/v1alpha2`);
  await expect(page.getByRole('region', { name: 'Cell details' })).toContainText('bypassed');
  await expect(banners(page)).toContainText('Demo.');
  await page.close();
});

test('filters live in the URL, and "Copy link" names the cluster', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, demo.url);
  await page.getByRole('button', { name: 'not Equivalent' }).first().click();
  await page.getByRole('searchbox').fill('machineset');
  await expect(resourceNames(page)).toHaveText(['machinesets']);

  await page.getByRole('button', { name: 'Copy link' }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(`${demo.url}/?flag=match-policy-exact&q=machineset&cluster=demo`);
  await open(page, link);
  await expect(page.getByRole('searchbox')).toHaveValue('machineset');
  await expect(resourceNames(page)).toHaveText(['machinesets']);
});

test('the keyboard walks the matrix, and opens and closes a cell', async ({ page }) => {
  await open(page, `${demo.url}/?group=fleet.acme.dev`);
  await cell(page, MACHINES, 'v1alpha2').focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Cell details' })).toBeFocused();
  await expect(page).toHaveURL(/cell=machines.fleet.acme.dev\/v1beta1/);
  await page.keyboard.press('Escape');
  await expect(cell(page, MACHINES, 'v1beta1')).toBeFocused();
});

test('a kind or a short name gives way to the lasting address', async ({ page }) => {
  await open(page, `${demo.url}/resources/Machine/v1alpha2?cluster=demo`);
  await expect(page).toHaveURL(`${demo.url}/resources/${MACHINES}/v1alpha2?cluster=demo`);
});

test('search finds a webhook, and takes an error to triage outside any URL', async ({ page }) => {
  const urls: string[] = [];
  page.on('request', (request) => urls.push(request.url()));
  await open(page, `${demo.url}/checks`);
  await page.keyboard.press('/');
  await page.keyboard.type('mfailover');
  await expect(page.getByRole('option', { name: 'mfailover.kb.io' })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('mfailover.kb.io');

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search' }).fill(ERROR);
  await page.getByRole('option', { name: 'Triage this error' }).click();
  await expect(page.getByRole('heading', { name: 'could not call inject.mesh' })).toBeVisible();
  expect(urls.join()).not.toContain('InternalError');
});

test('a cell fills in the simulator, which keeps a manifest out of any URL', async ({ page }) => {
  const urls: string[] = [];
  page.on('request', (request) => urls.push(request.url()));
  await open(page, `${demo.url}/?cell=${MACHINES}/v1alpha2`);
  await page.getByRole('link', { name: 'Simulate CREATE' }).click();
  await expect(page.getByRole('list', { name: 'Not called' })).toContainText('Exact');

  await page
    .getByLabel('Or paste a manifest')
    .fill('apiVersion: fleet.acme.dev/v1\nkind: Machine\nmetadata: {name: confidential}');
  await expect(page.getByRole('list', { name: 'Called', exact: true })).toContainText(
    'validation.machine.fleet.acme.dev',
  );
  await page.getByRole('list', { name: 'Called', exact: true }).getByRole('link').first().click();
  await expect(page).toHaveURL(/\/webhooks\//);
  await page.goBack();
  await expect(page.getByLabel('Or paste a manifest')).toHaveValue(/confidential/);
  expect([...urls, page.url(), demo.output()].join()).not.toContain('confidential');
});

test('the simulator takes a request as people write it', async ({ page }) => {
  for (const [query, heading] of Object.entries({
    'resource=pods/exec': 'CONNECT pods/exec v1',
    'resource=pods&operation=delete': 'DELETE pods v1',
    'resource=pods%20&namespace=default%20': 'CREATE pods v1 in default',
    'resource=pods/exce': 'No one resource is called “pods/exce”',
  })) {
    await page.goto(`${demo.url}/simulate?${query}`);
    await expect(page.getByText(heading, { exact: true })).toBeVisible();
  }
});

test('the simulator drops the version with its resource, and reads on past an unknown kind', async ({
  page,
}) => {
  await open(page, `${demo.url}/simulate?resource=${MACHINES}&version=v1alpha2&subresource=status`);
  await page.getByRole('combobox', { name: 'Resource', exact: true }).fill('pods');
  await expect(page.getByRole('heading', { name: 'CREATE pods v1' })).toBeVisible();
  await expect(page).toHaveURL(/\?resource=pods$/);

  await page
    .getByLabel('Or paste a manifest')
    .fill('{apiVersion: v1, kind: Gizmo}\n---\n{apiVersion: v1, kind: Pod, metadata: {name: web}}');
  await expect(page.getByRole('main')).toContainText('no kind "Gizmo"');
  await expect(page.getByRole('heading', { name: 'CREATE pods v1 web in default' })).toBeVisible();
});

test('the chosen theme outlasts a reload', async ({ page }) => {
  await open(page, demo.url);
  await page.getByRole('button', { name: 'Switch between light and dark' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
