import { afterEach, describe, expect, it } from 'vitest';
import { analyse } from '@/lib/analysis/report/analysis';
import { applyCoverageGate } from '@/lib/cli/gate';
import { NO_CONFIG } from '@/lib/model/config/config';
import * as make from '@/lib/model/examples/builders';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { changeEntryFor } from '@/lib/questions/changes/timeline';
import { against } from './compare';
import { diff } from './diff';

const { validator, validating, webhook, rule, binding, outside } = make;
const HOOK = 'widget.shop.acme.dev';
const WIDGETS = 'widgets.shop.acme.dev';
const IGNORE = 'admission.gatekeeper.sh/ignore';

const tenant = (name, labels = {}) => make.namespace(name, { labels });
const TENANTS = [tenant('a', { env: 'prod' }), tenant('b', { env: 'dev' })];
const env = (value) => ({ namespaceSelector: { matchLabels: { env: value } } });
const having = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });
const gatekeeper = validator({ namespaceSelector: having(IGNORE, 'DoesNotExist') });
const policy = (match = {}, spec = {}) =>
  make.policy('sizes', { matchConstraints: { resourceRules: [rule()], ...match }, ...spec });
const bound = (name, spec = {}) => ({ ...binding('sizes', spec), metadata: { name } });
const AUDIT = { validationActions: ['Audit'] };
const inProd = (overrides = {}) => validator({ ...env('prod'), ...overrides });
const when = (expression, name = 'when') => ({ matchConditions: [{ name, expression }] });
const teams = (...values) => ({ objectSelector: having('team', 'In', values) });
const exact = validator({ matchPolicy: 'Exact' });

function compare(before, after, options = {}) {
  const [then, now] = [before, after].map((objects) =>
    exampleCapture([...TENANTS, ...objects], options),
  );
  return against(analyse(now, { config: NO_CONFIG, target: { context: 'x' } }), then);
}

const between = (...sides) => diff(compare(...sides));
const told = ({ news }, wanted) =>
  news.filter(({ kind }) => kind === wanted).map(({ text }) => text);

function exitCodeOf(result) {
  applyCoverageGate(result);
  return process.exitCode ?? 0;
}

afterEach(() => void (process.exitCode = undefined));

describe('the gate', () => {
  it.each([
    [
      'a webhook is removed',
      [gatekeeper],
      [],
      'in the namespaces a, b, default and 4 more, nor by anything else',
    ],
    [
      'Fail becomes Ignore',
      [validator()],
      [validator({ failurePolicy: 'Ignore' })],
      'now pass when',
    ],
    [
      'a namespace opts out',
      [gatekeeper],
      [gatekeeper, tenant('a', { [IGNORE]: 'yes' })],
      `${WIDGETS} in the namespace a are no longer validated by ${HOOK}.`,
    ],
    [
      'an idle policy replaces a webhook',
      [validator()],
      [policy(env('none')), bound('x', AUDIT)],
      'no longer validated',
    ],
    ['a selector moves', [inProd()], [validator(env('dev'))], 'in the namespace a are no longer'],
    [
      'Deny becomes Audit',
      [policy(), bound('x')],
      [policy(), bound('x', AUDIT)],
      'from Deny to Audit',
    ],
    [
      'only an Audit binding is left',
      [policy(), bound('x'), bound('y', AUDIT)],
      [policy(), bound('y', AUDIT)],
      'only audits or warns',
    ],
    [
      'one of two bindings goes',
      [
        policy(),
        bound('x', { matchResources: env('prod') }),
        bound('y', { matchResources: env('dev') }),
      ],
      [policy(), bound('x', { matchResources: env('prod') })],
      'in the namespace b are no longer',
    ],
    ['a condition is added', [inProd()], [inProd(when('object.spec.size > 1'))], 'matchCondition'],
    [
      'an objectSelector is narrowed',
      [validator(teams('x', 'y'))],
      [validator(teams('x'))],
      'objectSelector takes fewer',
    ],
    [
      'a policy leaves out a name',
      [policy(env('prod')), bound('x')],
      [
        policy({ ...env('prod'), excludeResourceRules: [rule({ resourceNames: ['big'] })] }),
        bound('x'),
      ],
      'fewer object names',
    ],
    [
      'a renamed webhook leaves a namespace',
      [validator({ namespaceSelector: outside('b') })],
      [validator({ name: 'new.acme.dev', namespaceSelector: outside('a', 'b') })],
      'in the namespace a are no longer',
    ],
    [
      'a new version gets round an Exact webhook',
      [exact],
      [exact, make.crd({ versions: ['v1beta1', 'v1', 'v2'].map((name) => make.version(name)) })],
      'now bypass',
    ],
  ])('fails if %s', (_, before, after, words) => {
    const result = between(before, after);
    expect(told(result, 'lost')).toEqual([expect.stringContaining(words)]);
    expect(exitCodeOf(result)).toBe(1);
  });

  it.each([
    ['a timeout is shorter', [inProd()], [inProd({ timeoutSeconds: 3 })]],
    ['a webhook is renamed', [inProd()], [inProd({ name: 'new.acme.dev' })]],
    ['a binding is renamed', [policy(), bound('x')], [policy(), bound('y')]],
    [
      'a condition is renamed',
      [inProd(when('object.spec.size>1'))],
      [inProd(when('object.spec.size > 1', 'big'))],
    ],
    ['a namespace is new', [gatekeeper], [gatekeeper, tenant('c', { [IGNORE]: 'yes' })]],
    ['a namespace is deleted', [gatekeeper, tenant('c')], [gatekeeper]],
    ['a label that nothing reads changes', [gatekeeper], [gatekeeper, tenant('a', { cost: '7' })]],
    ['a guard is added', [], [inProd()]],
    ['an Exact guard is added', [], [exact]],
    ['an objectSelector is widened', [validator(teams('x'))], [validator(teams('x', 'y'))]],
    ['a condition is removed', [inProd(when('object.spec.size > 1'))], [inProd()]],
    [
      'a label and its selector change together',
      [inProd()],
      [validator(env('live')), tenant('a', { env: 'live' })],
    ],
    [
      'another binding takes over Deny',
      [policy(), bound('x')],
      [policy(), bound('x', AUDIT), bound('y')],
    ],
    ['an Audit policy is removed', [policy(), bound('x', AUDIT)], []],
    [
      'a namespace moves to another webhook of the same handler',
      ...[[], [tenant('a', { env: 'dev' })]].map((moved) => [
        validating([webhook(env('prod')), webhook({ name: 'dev.acme.dev', ...env('dev') })]),
        ...moved,
      ]),
    ],
  ])('passes if %s', (_, before, after) => {
    const result = between(before, after);
    expect(told(result, 'lost')).toEqual([]);
    expect(exitCodeOf(result)).toBe(0);
  });
});

it.each([
  ['only audits', [policy(), bound('x', AUDIT)], 'refuses nothing'],
  ['selects no namespace', [policy(env('none')), bound('x')], 'no namespace matches'],
])('a policy that %s is no gain', (_, objects, words) => {
  const result = between([], objects);
  expect(told(result, 'gained')).toEqual([]);
  expect(told(result, 'changed')).toEqual([expect.stringContaining(words)]);
});

it('says which namespaces gained and lost a guard', () => {
  const { coverage } = between([inProd()], [validator(env('dev'))]);
  const change = { guard: { webhook: HOOK }, reason: 'namespace-selector', resources: [WIDGETS] };
  expect(coverage.weakened).toMatchObject([{ ...change, namespaces: ['a'], partial: false }]);
  expect(coverage.strengthened).toMatchObject([{ ...change, namespaces: ['b'] }]);
});

it('loses nothing to a namespaceSelector on cluster-scoped objects', () => {
  const crd = make.crd({ scope: 'Cluster' });
  expect(between([crd, inProd()], [crd, validator(env('dev'))]).coverage.weakened).toEqual([]);
});

describe.each([{ complete: false }, { forbidden: ['namespaces'] }])('with %j', (options) => {
  const [wide, narrow] = [outside('x'), outside('x', 'y')].map((namespaceSelector) => [
    validator({ namespaceSelector }),
  ]);

  it('a narrower selector may be a loss', () => {
    const result = between(wide, narrow, options);
    expect(told(result, 'lost')).toEqual([expect.stringContaining('Not all namespaces are known')]);
    expect(result.namespacesCompared).toBe(false);
  });

  it('a wider selector is none', () => {
    expect(told(between(narrow, wide, options), 'lost')).toEqual([]);
  });
});

describe('the timeline', () => {
  const entryFor = (...sides) => changeEntryFor(compare(...sides), '2026-01-01T00:00:00Z');

  it('has the label that cost a namespace its guard, and no other', () => {
    const relabelled = tenant('a', { [IGNORE]: 'yes' });
    expect(entryFor([gatekeeper], [gatekeeper, relabelled])).toMatchObject({
      objects: [{ kind: 'Namespace', name: 'a', fields: [{ to: `${IGNORE}=yes` }] }],
      effects: [{ change: 'weakened', guards: [HOOK], namespaces: { names: ['a'] } }],
    });
    expect(entryFor([gatekeeper], [gatekeeper, tenant('a', { cost: '7' })])).toBeUndefined();
  });

  it('keeps only the first namespaces', () => {
    const many = Array.from({ length: 99 }, (_, index) => tenant(`t${index}`, { env: 'prod' }));
    const [{ namespaces }] = entryFor(
      [...many, inProd()],
      [...many, validator(env('dev'))],
    ).effects;
    expect([namespaces.names.length, namespaces.count]).toEqual([20, 100]);
  });
});
