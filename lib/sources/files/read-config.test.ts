import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import { scratchFolder } from './fixtures/scratch-folder';
import { configJsonSchema, readConfig } from './read-config';

const read = (text) =>
  readConfig(join(scratchFolder({ 'hookscope.yaml': text }), 'hookscope.yaml'), [
    'match-policy-exact',
  ]);
const accepting = (fields) => `version: 1\naccepted:\n  - finding: a:b\n    ${fields}`;

it('reads every setting', async () => {
  const config = await read(`
version: 1
accepted:
  - finding: match-policy-exact:validating:shop:widgets.example.com
    reason: >
      Only v1 is in use.
    expires: 2027-03-01
namePattern: '.+\\.example\\.com'
runbooks:
  checks: {match-policy-exact: https://wiki.example.com/exact}
  webhooks: {widgets.example.com: http://wiki/widgets}
`);
  expect(config).toEqual({
    accepted: [
      {
        finding: 'match-policy-exact:validating:shop:widgets.example.com',
        reason: 'Only v1 is in use.',
        expires: '2027-03-01',
      },
    ],
    namePattern: '.+\\.example\\.com',
    runbooks: {
      checks: { 'match-policy-exact': 'https://wiki.example.com/exact' },
      webhooks: { 'widgets.example.com': 'http://wiki/widgets' },
    },
  });
});

it('reads a key with nothing under it as unset', async () => {
  expect(await read('version: 1\naccepted:\nrunbooks:\n  checks:\n')).toStrictEqual(NO_CONFIG);
});

it.each([
  ['an empty file', '# later', 'is empty'],
  ['no version', 'accepted: []', ':1: version must be the number 1'],
  ['a newer version', 'version: 2\nnew: true', 'version is 2, but this Hookscope reads version 1'],
  [
    'an unknown key',
    'version: 1\nacepted: []',
    ':2: acepted is an unknown field. Did you mean "accepted"?',
  ],
  [
    'a repeated key',
    'version: 1\naccepted: []\naccepted: []',
    ':3: not valid YAML: duplicated mapping key',
  ],
  ['two documents', 'version: 1\n---\nversion: 1', ':3: the document is a second one'],
  ['no reason', accepting(''), ':3: accepted[0].reason is required'],
  ['a blank reason', accepting('reason: " "'), 'reason must not be empty'],
  [
    'an ambiguous date',
    accepting('reason: a\n    expires: 01/02/2027'),
    ':5: accepted[0].expires must be a real date written as YYYY-MM-DD, not "01/02/2027"',
  ],
  [
    'a day that never comes',
    accepting('reason: a\n    expires: 2027-02-30'),
    'must be a real date',
  ],
  [
    'a pattern outside RE2',
    'version: 1\nnamePattern: (?=a)',
    ':2: namePattern is not an RE2 pattern',
  ],
  [
    'a script as runbook',
    'version: 1\nrunbooks: {webhooks: {a: "javascript:alert(1)"}}',
    'must be an http or https URL',
  ],
  [
    'an unknown check',
    'version: 1\nrunbooks: {checks: {matchpolicy-exact: "https://wiki"}}',
    'is not a check. Did you mean "match-policy-exact"?',
  ],
])('refuses %s', async (_, text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it('is described by the published JSON Schema', async () => {
  const filepath = join(import.meta.dirname, '../../../public/hookscope.schema.json');
  const options = { ...(await resolveConfig(filepath)), filepath };
  await expect(await format(JSON.stringify(configJsonSchema()), options)).toMatchFileSnapshot(
    filepath,
  );
});
