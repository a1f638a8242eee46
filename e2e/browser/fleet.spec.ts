import { delimiter } from 'node:path';
import { expect } from '@playwright/test';
import { crd, validating, webhook } from '@/lib/model/examples/builders';
import { startControlPlane } from '../support/control-plane';
import { runHookscope } from '../support/hookscope';
import { expectAccessible, exported, open, test } from './fixtures';

const hook = (name: string, overrides = {}) =>
  webhook({
    name: `${name}.acme.dev`,
    clientConfig: { url: `https://127.0.0.1:1/${name}` },
    ...overrides,
  });

test('the grid names a missing and a changed webhook', async ({ page, plane, serve, lasting }) => {
  const twin = await lasting(startControlPlane({ context: 'twin' }));
  await plane.apply([crd(), validating([hook('alike'), hook('changed'), hook('gone')])]);
  await twin.apply([
    crd(),
    validating([hook('alike'), hook('changed', { failurePolicy: 'Ignore' })]),
  ]);
  const env = { KUBECONFIG: [plane.kubeconfig, twin.kubeconfig].join(delimiter) };
  const { url } = await serve(['--all-contexts'], { env });
  await open(page, `${url}/clusters`);

  const grid = page.getByRole('table', { name: 'Differences' });
  await expect(grid.getByRole('rowheader')).toHaveText([
    /gone\.acme\.dev.*missing in twin/,
    /changed\.acme\.dev.*failurePolicy differs in twin/,
  ]);
  await grid.getByRole('button', { name: 'changed' }).click();
  await page.reload();
  const fields = page.getByRole('table', { name: 'Fields that differ' });
  await expect(fields.getByRole('cell')).toHaveText(['failurePolicy', 'Fail', 'Ignore', 'twin']);
  await expectAccessible(page);
  expect(await exported(page, 'Webhooks and policies as CSV')).toContain(
    'failurePolicy is Ignore, not Fail',
  );

  await page.getByRole('combobox', { name: 'Baseline' }).selectOption('twin');
  await expect(grid).toContainText('extra in test');
  await open(page, `${url}/webhooks/gone.acme.dev`);
  await page.getByRole('link', { name: 'In 1 of 2 clusters' }).click();
  await expect(grid).toContainText('missing in twin');

  const printed = await runHookscope(['fleet', '--baseline', 'test', '-o', 'json'], { env });
  const served = await (await fetch(`${url}/api/v1/fleet?baseline=test`)).json();
  expect(JSON.parse(printed.stdout).webhooks).toEqual(served.webhooks);
  expect(await (await fetch(`${url}/metrics`)).text()).toContain(
    'hookscope_fleet_webhooks{cluster="twin",state="missing"} 1',
  );
  const audit = (...args: string[]) => runHookscope(['audit', '--all-contexts', ...args], { env });
  expect((await audit('--fail-on', 'never')).code).toBe(0);

  const filtered = await exported(page, 'Webhooks and policies as CSV');
  expect(filtered).toContain('Filtered by q=gone.acme.dev.');
  expect(filtered).not.toContain('changed.acme.dev');

  await twin.apply(validating([webhook()], { name: 'no-service' }));
  await expect(page.getByRole('list', { name: 'Failing now' })).toContainText('twin');
  await twin.stopApiServer();
  await expect(page.getByRole('list', { name: 'Failing when last seen' })).toContainText(
    'Last known state of twin',
  );
  const markdown = await exported(page, 'Fleet as Markdown');
  expect(markdown).toContain('## Failing when last seen');
  expect(markdown).not.toContain('Failing now');
  await expect(grid.getByRole('cell', { name: 'Unknown', exact: true })).toBeVisible();
  await expect(grid).not.toContainText('missing');
  for (const [format, says] of Object.entries({
    text: /Audit of test[^]*twin: NOT AUDITED/,
    markdown: /twin: NOT AUDITED[^]*audit of test/,
    json: /"unreadable": \[\s*{\s*"cluster": "twin"[^]*"id": "test"/,
    csv: /^twin,not evaluated,,.*could not be read/m,
    sarif: /"executionSuccessful": false[^]*In twin: Not evaluated/,
  })) {
    expect(await audit('--fail-on', 'never', '-o', format)).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(says),
      stderr: expect.stringContaining('1 of 2 clusters could not be read'),
    });
  }
});
