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
const requiring = (fields) =>
  `version: 1\nrequirements:\n  - name: pods\n    resources: [pods]\n    ${fields}`;
const team = (fields) => `version: 1\nteams:\n  - name: mesh\n    ${fields}`;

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
    ...NO_CONFIG,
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

it('reads a requirement, and fills in what it leaves out', async () => {
  const { requirements } = await read(
    requiring('exemptions: [{ label: skip, reason: Break glass., expires: 2027-01-31 }]'),
  );
  expect(requirements).toEqual([
    {
      name: 'pods',
      resources: ['pods'],
      operations: ['CREATE', 'UPDATE'],
      namespaceSelector: {},
      allowFailOpen: false,
      exemptions: [{ kind: 'label', name: 'skip', reason: 'Break glass.', expires: '2027-01-31' }],
    },
  ]);
});

it('reads a team', async () => {
  const { teams } = await read(team("configurations: ['istio-.*']\n    labels: { team: mesh }"));
  expect(teams).toEqual([
    { name: 'mesh', labels: { team: 'mesh' }, releases: [], configurations: ['istio-.*'] },
  ]);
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
  ['a misspelt key of a requirement', requiring('guardedby: [a]'), 'Did you mean "guardedBy"?'],
  ['an operation in lower case', requiring('operations: [create]'), 'Did you mean "CREATE"?'],
  ['an empty list of guards', requiring('guardedBy: []'), 'guardedBy must not be empty'],
  ['guards that are all commented out', requiring('guardedBy:'), 'guardedBy is required'],
  [
    'labels in place of a selector',
    requiring('namespaceSelector: { tier: a }'),
    'Known here: matchLabels',
  ],
  [
    'In without values',
    requiring('namespaceSelector: { matchExpressions: [{ key: a, operator: In }] }'),
    'values is required with operator In',
  ],
  [
    'an exemption of nothing',
    requiring('exemptions: [{ reason: a }]'),
    'must have exactly one of namespace, label and condition',
  ],
  [
    'an exemption of two kinds',
    requiring('exemptions: [{ label: a, namespace: b, reason: c }]'),
    'must have exactly one of',
  ],
  [
    'a label with its value',
    requiring('exemptions: [{ label: a=b, reason: c }]'),
    'label must be a qualified name',
  ],
  [
    'a pattern of namespaces',
    requiring('exemptions: [{ namespace: team-*, reason: c }]'),
    'must be the name of one namespace',
  ],
  [
    'two requirements of one name',
    requiring('\n  - { name: pods, resources: [a] }'),
    ':6: requirements[1].name repeats "pods"',
  ],
  ['a team that owns nothing', team(''), 'teams[0] must have labels, releases or configurations'],
  [
    'a team pattern outside RE2',
    team('configurations: [(?=a)]'),
    ':4: teams[0].configurations[0] is not an RE2 pattern',
  ],
  [
    'a release without its namespace',
    team('releases: [istiod]'),
    'must be written as namespace/name',
  ],
  [
    'a script as contact',
    team('contact: "javascript:alert(1)"'),
    'must be an http, https or mailto URL',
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
