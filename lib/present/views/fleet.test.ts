import { describe, expect, it } from 'vitest';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { clientConfig, rule, validating, validator, webhook } from '@/lib/model/examples/builders';
import { EXPIRED_CA } from '@/lib/model/examples/certificates';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { FLEET_FORMATS } from '@/lib/present/exports/fleet';
import { fleetOf, memberOf } from '@/lib/questions/fleet/fleet';
import { analysisOf, describeView, EXACT, WEBHOOK, WIDGETS } from './fixtures/cases';
import { fleetView, presenceView } from './fleet';

function cluster(id: string, objects, { config = {}, inputs = {} } = {}) {
  const capture = exampleCapture(objects);
  return analysisOf(
    {
      ...capture,
      cluster: { ...capture.cluster, id },
      inputs: capture.inputs.map((input) => ({ ...input, ...inputs })),
    },
    config,
  );
}
const USUAL = [validator()];
const fleetWith = (lists, baseline?) =>
  fleetOf(
    lists.map((objects, index) => memberOf(cluster('abc'[index], objects))),
    baseline,
  );
const statesOf = ({ webhooks }) =>
  webhooks.map(({ clusters }) => Object.values(clusters).join(' '));
const excluding = (...terms) => [
  validator({
    namespaceSelector: {
      matchExpressions: terms.map(([key, value]) => ({ key, operator: 'NotIn', values: [value] })),
    },
  }),
];
const CONTROL_PLANE = ['control-plane', 'true'];

describe('the grid', () => {
  it.each([
    ['copies', [USUAL, USUAL], undefined, ['same same']],
    ['a twin that lacks a configuration', [[], USUAL], undefined, ['missing same']],
    ['a webhook that few have', [[], USUAL, []], undefined, ['same extra same']],
    ['the commonest form', [[EXACT], USUAL, USUAL], undefined, ['different same same']],
    ['a baseline in the minority', [[EXACT], USUAL, []], 'a', ['same different missing']],
    ['a baseline that lacks it', [[], USUAL, USUAL], 'a', ['same extra extra']],
    [
      'another CA',
      [USUAL, [validator({ clientConfig: clientConfig({ caBundle: EXPIRED_CA }) })]],
      'a',
      ['same same'],
    ],
    [
      'another order',
      [USUAL, [validator({ rules: [rule({ operations: ['UPDATE', 'CREATE'] })] })]],
      'a',
      ['same same'],
    ],
    [
      "AKS's exclusions",
      [USUAL, excluding(CONTROL_PLANE, ['kubernetes.azure.com/managedby', 'aks'])],
      'a',
      ['same same'],
    ],
    ["someone's own exclusion", [USUAL, excluding(CONTROL_PLANE)], 'a', ['same different']],
    ["a provider's webhook", [[], [validator({}, { name: 'warden.gke.io' })]], undefined, []],
  ])('with %s', (_, lists, baseline, expected) => {
    expect(statesOf(fleetWith(lists, baseline))).toEqual(expected);
  });

  it('names the fields of a difference', () => {
    expect(fleetWith([USUAL, [EXACT]]).webhooks[0].differences).toEqual([
      {
        clusters: ['b'],
        fields: [{ field: 'matchPolicy', expected: 'Equivalent', actual: 'Exact' }],
      },
    ]);
  });

  it.each([
    { state: 'forbidden' },
    { state: 'loading' },
    { state: 'error', message: 'No route.' },
    { state: 'stale', staleSince: '2026-01-01T00:00:00Z' },
  ])('has a cluster that is $state as unknown, in every format', (inputs) => {
    const members = [cluster('a', USUAL), cluster('b', [], { inputs })].map(memberOf);
    expect(statesOf(fleetOf(members))).toEqual(['same unknown']);
    expect(statesOf(fleetOf(members, 'b'))).toEqual(['unknown unknown']);
    for (const format of Object.values(FLEET_FORMATS)) {
      expect(format(fleetOf(members))).toMatch(/unknown/i);
      expect(format(fleetOf(members))).not.toContain('missing');
    }
  });
});

const config = {
  requirements: [{ ...REQUIREMENT_DEFAULTS, name: 'widgets', resources: [WIDGETS] }],
};
const down = [validator({ clientConfig: clientConfig({ app: 'gone' }) })];
const many = (length) =>
  validating(Array.from({ length }, (_, index) => webhook({ name: `w${index}.acme.dev` })));
const three = { fleet: [cluster('a', USUAL), cluster('b', USUAL), cluster('c', [])] };

describeView('the fleet page', fleetView, {
  'has one row for a finding in several clusters': {
    context: { fleet: [cluster('a', down), cluster('b', USUAL), cluster('c', down)] },
    shows: { calm: '', failing: { items: [{ severity: 'critical', clusters: ['a', 'c'] }] } },
  },
  'says where a requirement is unmet, and where it is not judged': {
    context: {
      fleet: [
        cluster('a', USUAL, { config }),
        cluster('b', [], { config }),
        cluster('c', [], { config, inputs: { state: 'forbidden' } }),
      ],
    },
    shows: {
      failing: { items: [] },
      unmet: { items: [{ title: 'widgets', clusters: ['b'] }] },
      unjudged: 'Not every requirement could be judged in c.',
    },
  },
  'puts the baseline first, and then the clusters that differ': {
    context: three,
    query: { baseline: 'b' },
    shows: {
      columns: ['b', 'c', 'a'],
      rows: { items: [{ cells: 'sms', summary: 'missing in c' }] },
    },
  },
  'folds what differs nowhere': {
    context: { fleet: three.fleet.slice(0, 2) },
    shows: { rows: { items: [] }, alike: 1 },
  },
  'is bounded': {
    context: { fleet: [cluster('a', [many(230)]), cluster('b', [])] },
    shows: { rows: { items: { length: 200 }, omitted: 30 } },
  },
  'refuses a baseline that is not watched': {
    context: three,
    query: { baseline: 'd' },
    refuses: 'The baseline "d" is not among the clusters',
  },
});

describeView('a webhook across the fleet', presenceView, {
  'is counted': {
    context: three,
    query: { type: 'validating', configuration: 'shop', webhook: WEBHOOK },
    shows: { present: 2, total: 3, missingIn: ['c'] },
  },
});
