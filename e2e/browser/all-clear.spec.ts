// Nothing may look fine, lost or current when it is not. These share one cluster and one server.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, type Page } from '@playwright/test';
import { crd, rule, validating, webhook } from '@/lib/model/examples/builders';
import { startServiceBackend, type ServiceBackend } from '../support/backend';
import { startControlPlane, type ControlPlane } from '../support/control-plane';
import { serveHookscope, type Served } from '../support/hookscope';
import { codeScanningErrors } from '../support/sarif';
import { banners, cell, expectAccessible, open, test } from './fixtures';

const WIDGETS = 'widgets.shop.acme.dev';
const BYPASS = 'match-policy-exact:validating:shop:widget.shop.acme.dev';
const ACCEPTED = 'single-replica:webhooks:backend';

let plane: ControlPlane;
let backend: ServiceBackend;
let served: Served;

const hook = (overrides = {}) =>
  webhook({ clientConfig: backend.clientConfig('/validate'), matchPolicy: 'Exact', ...overrides });
const quota = (overrides = {}) =>
  webhook({
    name: 'quota.shop.acme.dev',
    clientConfig: backend.clientConfig('/quota'),
    objectSelector: { matchLabels: { quota: 'on' } },
    ...overrides,
  });
const visit = (page: Page, path: string) => open(page, served.url + path);
const fetchText = async (path: string) => (await fetch(served.url + path)).text();

function choose(page: Page, files: Record<string, object>) {
  return page.getByLabel('Choose manifests or a snapshot').setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content)),
    })),
  );
}

async function download(page: Page, format: string) {
  const item = page.getByText(`Findings as ${format}`);
  if (!(await item.isVisible())) await page.getByText('Export').click();
  const [file] = await Promise.all([page.waitForEvent('download'), item.click()]);
  return readFileSync(await file.path(), 'utf8');
}

test.beforeAll(async () => {
  plane = await startControlPlane({ audit: false });
  backend = await startServiceBackend(plane);
  await plane.apply([crd(), validating([hook(), quota()])]);
  const config = join(plane.folder, 'hookscope.yaml');
  writeFileSync(
    config,
    JSON.stringify({ version: 1, accepted: [{ finding: ACCEPTED, reason: 'A test cluster.' }] }),
  );
  served = await serveHookscope(['--kubeconfig', plane.kubeconfig, '--config', config]);
});

test.afterAll(() => Promise.all([served?.stop(), backend?.stop(), plane?.stop()]));

test('another handler of the backend does not hide a bypass', async ({ page }) => {
  const callsThrough = async (version: string) => {
    const before = backend.reviews.length;
    const widget = {
      apiVersion: `shop.acme.dev/${version}`,
      kind: 'Widget',
      metadata: { name: 'a' },
    };
    await plane.request(
      'POST',
      `/apis/${widget.apiVersion}/namespaces/default/widgets?dryRun=All`,
      widget,
    );
    return backend.reviews.length - before;
  };
  await expect.poll(() => callsThrough('v1')).toBe(1);
  expect(await callsThrough('v1beta1')).toBe(0);

  await visit(page, `/findings/${BYPASS}`);
  await expect(page.getByRole('main')).toContainText(`Writes to ${WIDGETS} v1beta1 skip`);
  await visit(page, '/');
  await expect(cell(page, WIDGETS, 'v1beta1')).toHaveAccessibleName(/create bypassed/);
});

test('an accepted finding is firing in the list of checks, and is no alert', async ({ page }) => {
  await visit(page, '/checks');
  await expect(page.getByRole('listitem').filter({ hasText: 'single-replica' })).toContainText(
    /1 \w+, accepted/,
  );

  await visit(page, '/findings');
  const sarif = JSON.parse(await download(page, 'SARIF'));
  expect(codeScanningErrors(sarif)).toEqual([]);
  const rules = sarif.runs[0].results.map(({ ruleId }) => ruleId);
  expect(rules).toContain('match-policy-exact');
  expect(rules).not.toContain('single-replica');
});

test('a filtered export names its filter', async ({ page }) => {
  await visit(page, '/findings?severity=critical');
  for (const format of ['Markdown', 'CSV', 'SARIF']) {
    expect(await download(page, format)).toMatch(
      /Filtered by severity=critical. Left out: 0 critical, [1-9]/,
    );
  }
  expect(await fetchText('/api/v1/export?document=coverage&format=csv&q=nothing')).toContain(
    'Filtered by q=nothing',
  );
});

test('a new finding is read in place, and Back and reload keep the comparison', async ({
  page,
}) => {
  await visit(page, '/diff');
  await choose(page, {
    'hooks.json': validating([hook(), quota({ matchPolicy: 'Exact' })]),
    'crd.json': crd(),
    'values.yaml': { replicas: 2 },
  });
  const main = page.getByRole('main');
  await expect(main).toContainText('Skipped 1 file that is not a manifest: values.yaml');
  const finding = page
    .getByRole('list', { name: 'New findings' })
    .locator('details')
    .filter({ hasText: 'skip quota.shop.acme.dev' });
  await finding.locator('summary').click();
  await expect(finding.getByText('matchPolicy: Exact')).toBeVisible();
  await expect(finding.getByRole('link')).toHaveText(['Runbook']);
  await expectAccessible(page);

  await finding.getByRole('link').click();
  await expect(page).toHaveURL(/checks\/match-policy-exact/);
  await page.goBack();
  await expect(finding).toBeVisible();
  await page.reload();
  await expect(finding).toBeVisible();

  await choose(page, { 'shop-1.2.0.tgz': gzipSync('name: shop') });
  await expect(main.getByRole('alert')).toContainText(/an archive.*helm template/);
  await choose(page, { 'crd.json': crd() });
  await expect(main).toContainText('No change.');
  await page.goBack();
  await expect(finding).toBeVisible();

  const otherTab = await page.context().newPage();
  await open(otherTab, page.url());
  await expect(otherTab.getByRole('main')).toContainText('This tab does not have that comparison');
});

test("a folder with a rename, and without a controller's rules, loses nothing", async ({
  page,
}) => {
  const rules = [rule({ operations: ['CREATE', 'UPDATE', 'DELETE'] })];
  await plane.kubectl([
    ...['patch', 'validatingwebhookconfiguration', 'shop', '--field-manager=webhook'],
    ...['-p', JSON.stringify({ webhooks: [{ name: quota().name, rules }] })],
  ]);
  await expect.poll(() => fetchText('/api/v1/report')).toContain('"UPDATE","DELETE"');
  const folder = test.info().outputPath('rendered');
  const files = {
    'templates/hooks.yaml': validating([
      hook({ name: 'widgets.shop.acme.dev' }),
      quota({ rules: undefined }),
    ]),
    'crds/widgets.json': crd(),
    'README.md': 'kind: words',
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(content));
  }

  await visit(page, '/diff');
  await page.getByLabel('Choose a folder').setInputFiles(folder);
  const main = page.getByRole('main');
  await expect(main).toContainText('rendered/templates/hooks.yaml');
  await expect(main).toContainText('"webhook" writes the rules of quota.shop.acme.dev');
  await expect(main.getByRole('listitem').filter({ hasText: /^(Lost|Gained|Changed)/ })).toHaveText(
    [/is renamed to widgets.shop.acme.dev/],
  );
  await expect(main).toContainText('The findings stay the same.');
});

test("another cluster's snapshot is warned of, and this one's is not", async ({ page }) => {
  const snapshot = JSON.parse(await fetchText('/api/v1/snapshot'));
  await visit(page, '/diff');
  await choose(page, { 'here.json': snapshot });
  await expect(page.getByRole('main')).toContainText('No change.');
  await expect(page.getByRole('main')).not.toContainText('another cluster');

  snapshot.objects.find(({ metadata }) => metadata.name === 'kube-system').metadata.uid = 'other';
  await choose(page, { 'there.json': snapshot });
  await expect(page.getByRole('main')).toContainText('is of another cluster');
});

test("an ended finding's link points to the one that took its place", async ({ page }) => {
  const heading = page.getByRole('heading', { level: 1 });
  await backend.setEndpoint('none');
  await visit(page, '/findings/service-without-endpoints:webhooks:backend');
  await expect(heading).toContainText(/critical/i);
  await plane.kubectl(['delete', 'service', '-n', 'webhooks', 'backend']);
  await expect(heading).toHaveText('Not firing now, but a related finding is');
  await expect(page.getByRole('main')).toContainText('It stopped firing at');
  await expectAccessible(page);
  await page
    .getByRole('list', { name: 'Firing now on the same objects' })
    .getByRole('link')
    .first()
    .click();
  await expect(page).toHaveURL(/orphaned-configuration:validating:shop/);

  await visit(page, '/findings/orphaned-configuration:validating:shpo');
  await expect(heading).toHaveText('Not firing now: no such object');
  await expect(
    page.getByRole('link', { name: 'orphaned-configuration:validating:shop' }),
  ).toBeVisible();
});

test('an export of a stale cluster says so', async ({ page }) => {
  await visit(page, '/findings');
  expect(await download(page, 'Markdown')).not.toContain('Stale');
  await plane.stopApiServer();
  await expect(banners(page).filter({ hasText: 'Stale' })).toBeVisible();
  for (const format of ['Markdown', 'CSV', 'SARIF']) {
    expect(await download(page, format)).toContain('Stale: this is the last known state');
  }
});
