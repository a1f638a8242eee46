import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runHookscope } from '@/e2e/support/hookscope';
import { crd, rule, service, validator } from '@/lib/model/examples/builders';

function folderOf(files: Record<string, unknown>) {
  const folder = mkdtempSync(join(tmpdir(), 'hookscope-invalid-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(
      join(folder, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  return folder;
}

const list = (...items: object[]) => ({ apiVersion: 'v1', kind: 'List', items });

test('audit names every invalid object, audits the others, and exits 2', async () => {
  const rules = [rule(), rule({ resources: ['gadgets'] })];
  const folder = folderOf({
    'a.json': list(
      crd({ kind: 'Gadget', versions: [] }),
      { ...validator(), kind: 'ValidatingWebhookConfig' },
      crd(),
    ),
    'b.yaml': 'apiVersion: v1\nkind: [',
    'c.json': validator({ matchPolicy: 'Exact', rules }),
  });
  const { code, stdout, stderr } = await runHookscope([
    'audit',
    '-f',
    folder,
    '-o',
    'json',
    '--fail-on',
    'never',
  ]);
  const { findings, invalid } = JSON.parse(stdout);

  expect(code).toBe(2);
  expect(invalid).toHaveLength(3);
  for (const cause of ['gadgets.shop.acme.dev', 'ValidatingWebhookConfig"', 'b.yaml']) {
    expect(stderr).toContain(cause);
  }
  // The rule for the invalid CRD is not called dead.
  expect(findings.map(({ check }) => check)).toEqual(['match-policy-exact']);
});

test('an invalid Service in a dump is not taken for a missing one', async () => {
  const folder = folderOf({
    'dump.json': list(crd(), validator(), { ...service(), spec: { ports: 443 } }),
  });
  const { code, stdout } = await runHookscope(['audit', '-f', folder, '--complete', '-o', 'json']);
  expect([code, JSON.parse(stdout).findings]).toEqual([2, []]);
});
