import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { describe, expect, it } from 'vitest';
import { groupBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { INPUT_KINDS, OBJECT_INPUTS } from './inputs';

const pathTo = (file) => join(import.meta.dirname, '../../..', file);

it('registers every file of descriptors', () => {
  const registry = readFileSync(pathTo('lib/model/inputs/all.ts'), 'utf8');
  const files = readdirSync(pathTo('lib/model/inputs/kinds')).filter(
    (file) => !file.includes('.test.'),
  );
  for (const file of files) expect(registry).toContain(`'./kinds/${file.replace('.ts', '')}'`);
});

it.each(OBJECT_INPUTS)('%s is exported under the plural of its kind', (name) => {
  expect(name).toBe(`${INPUT_KINDS[name].kind.toLowerCase().replace(/y$/, 'ie')}s`);
});

describe('what is generated from the descriptors (rewrite it with -u)', () => {
  const byValue = groupBy(OBJECT_INPUTS, (name) => INPUT_KINDS[name].chartValue);
  const kindsOf = (names) =>
    listOf(
      names.map((name) => `${INPUT_KINDS[name].kind.replace(/y$/, 'ie')}s`),
      Infinity,
    );
  const values = [
    ...[...byValue]
      .filter(([value]) => value !== 'always')
      .map(([value, names]) => [value, kindsOf(names)]),
    ['metrics', "The API server's /metrics"],
  ];

  async function expectPart(file, part, generated) {
    const filepath = pathTo(file);
    const text = readFileSync(filepath, 'utf8');
    expect(text).toMatch(part);
    const options = { ...(await resolveConfig(filepath)), filepath };
    await expect(await format(text.replace(part, generated), options)).toMatchFileSnapshot(
      filepath,
    );
  }

  it("the chart's rules", async () => {
    const blocks = [...byValue].flatMap(([value, names]) => {
      const rules = [...groupBy(names, (name) => INPUT_KINDS[name].group)].flatMap(
        ([group, resources]) => [
          `- apiGroups: ["${group}"]`,
          `  resources: [${resources.join(', ')}]`,
          '  verbs: [list, watch]',
        ],
      );
      return value === 'always'
        ? rules
        : [`{{- if .Values.rbac.${value} }}`, ...rules, '{{- end }}'];
    });
    const lines = [
      '{{/* Generated from lib/model/inputs by lib/model/snapshot/inputs.test.ts. */}}',
      '{{- define "hookscope.inputRules" }}',
      ...blocks,
      '{{- end }}\n',
    ];
    await expect(lines.join('\n')).toMatchFileSnapshot(pathTo('deploy/chart/templates/_rules.tpl'));
  });

  it("the chart's values", () =>
    expectPart(
      'deploy/chart/values.yaml',
      /(?<=^rbac:\n {2}create: true\n)( .*\n)+/m,
      values.map(([value, grants]) => `  # ${grants}.\n  ${value}: true\n`).join(''),
    ));

  it("the chart's schema", () =>
    expectPart(
      'deploy/chart/values.schema.json',
      /(?<="rbac": \{[^{]*\{\s*)("\w+": \{ "type": "boolean" \},?\s*)+/,
      [['create'], ...values].map(([value]) => `"${value}": { "type": "boolean" }`).join(),
    ));

  it('the table of permissions', () =>
    expectPart(
      'docs/deploy.md',
      /(^\| `rbac\..*\n)+/m,
      values.map(([value, grants]) => `| \`rbac.${value}\` | ${grants} |\n`).join(''),
    ));
});
