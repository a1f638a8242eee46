import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { expectAccessible, open, test } from './fixtures';

test('from the time axis to an outage that has ended, into the past, and back', async ({
  page,
  serve,
}) => {
  const { url } = await serve(['--demo']);
  const [main, header] = [page.getByRole('main'), page.getByRole('banner')];
  await open(page, `${url}/changes`);
  await expectAccessible(page);

  await page.getByRole('textbox', { name: 'Subject' }).fill('policy-webhook');
  const outages = page.getByRole('list', { name: 'Outages' }).getByRole('listitem');
  await expect(outages).toHaveCount(1);
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export as Markdown' }).click(),
  ]);
  expect(readFileSync(await file.path(), 'utf8')).toContain('policy-webhook, after 47 min');

  await outages.getByRole('link').click();
  await expect(main).toContainText('Fired for 47 min');
  await expect(main).toContainText('ready endpoints: 3 → 0');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Open it as it was' }).click();
  await expect(header).toContainText('This is the past');
  await expect(main).toContainText('Evidence');
  await expect(main).not.toContainText('kubectl --context');
  await expectAccessible(page);

  await header.getByRole('link', { name: 'Matrix' }).click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('policy-webhook');
  await page.reload();
  await expect(verdict).toContainText('policy-webhook');

  await page.getByRole('link', { name: 'Back to now' }).click();
  await expect(verdict).toContainText('mesh-webhook');
  await expect(header).not.toContainText('This is the past');
  await page.goBack();
  await expect(header).toContainText('This is the past');
});

test('a time that cannot be shown says why', async ({ page, serve }) => {
  const { url } = await serve(['--demo']);
  for (const [at, message] of [
    ['2020-01-01T00:00:00Z', 'is before the stored history'],
    ['2999-01-01T00:00:00Z', 'is in the future'],
    ['yesterday', 'is not a time'],
  ]) {
    await page.goto(`${url}/findings?at=${at}`);
    await expect(page.getByRole('main')).toContainText(message);
  }
  await page.getByRole('link', { name: 'Back to now' }).click();
  await expect(page.getByRole('main')).toContainText('since');
});
