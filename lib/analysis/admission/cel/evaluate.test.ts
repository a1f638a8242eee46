import { describe, expect, test } from 'vitest';
import { evaluate } from './evaluate';
import { ABSENT, open, openList } from './knowledge';

const times = <T>(length: number, item: (index: number) => T) =>
  Array.from({ length }, (_, index) => item(index));

describe('three-valued logic', () => {
  const known = open({
    object: { nothing: null },
    some: openList(['a']),
    request: open({ name: 'web', namespace: ABSENT }),
  });
  const TERMS = { T: 'true', F: 'false', E: 'object.missing', U: 'request.dryRun' };

  test.each([
    ['T && U', 'unknown'],
    ['U && F', 'false'],
    ['E && F', 'false'],
    ['E && T', 'error'],
    ['E && U', 'unknown'],
    ['U || T', 'true'],
    ['F || U', 'unknown'],
    ['E || T', 'true'],
    ['E || F', 'error'],
    ['E || U', 'unknown'],
    ['!F', 'true'],
    ['!U', 'unknown'],
    ['!E', 'error'],
    ['T ? F : U', 'false'],
    ['F ? F : U', 'unknown'],
    ['U ? T : E', 'unknown'],
    ['E ? T : T', 'error'],
  ])('%s is %s', (formula, truth) => {
    const expression = formula.replace(/[TFEU]/g, (term) => TERMS[term as keyof typeof TERMS]);
    expect(evaluate(expression, known).is).toBe(truth);
  });

  test.each([
    ["request.name == 'web'", 'true'],
    ["request.namespace == 'shop'", 'error'],
    ['has(request.namespace)', 'false'],
    ['has(request.dryRun)', 'unknown'],
    ['has(object.nothing)', 'true'],
    ['has(object.constructor)', 'false'],
    ['request != null', 'true'],
    ['size(request) == 1', 'unknown'],
    ["'dryRun' in request", 'unknown'],
    ['has(params.limit)', 'unknown'],
    ["[{'name': 'x'}].exists(request, request.name == 'x')", 'true'],
    ["authorizer.path('/').check('get').allowed()", 'unknown'],
    ["authorizer.path('/').check('get').allowed() || true", 'true'],
    ["request.?name.orValue('') == 'web'", 'true'],
    ['request.?namespace.hasValue()', 'false'],
    ['request.?dryRun.orValue(false)', 'unknown'],
    ["request.?name.orValue(request.uid) == 'web'", 'true'],
    ["'name' in request", 'true'],
    ["request.exists(key, key == 'name')", 'true'],
    ["request.all(key, key == 'name')", 'unknown'],
    ["'a' in some", 'true'],
    ["'b' in some", 'unknown'],
    ["some.all(item, item == 'b')", 'false'],
    ["some.exists(at, item, at == 0 && item == 'a')", 'unknown'],
    ["some[0] == 'a'", 'unknown'],
    ["some.filter(item, item == 'a').size() == 1", 'unknown'],
    ["[request] == [{'name': 'web'}]", 'unknown'],
    ["request.name // isn't .?optional\n  == 'web'", 'true'],
    ['request.name.futureFunction()', 'unknown'],
    ['request.name', 'error'],
    ['not CEL (', 'unknown'],
  ])('%s is %s', (expression, truth) => {
    expect(evaluate(expression, known).is).toBe(truth);
  });
});

test.each([
  ["isSemver('1.2.3')", 32, { is: 'unknown', why: 'isSemver() needs Kubernetes 1.33' }],
  ["isSemver('1.2.3')", 33, { is: 'true' }],
  ['[1].all(at, item, at < item)', 31, { is: 'unknown', why: 'all() needs Kubernetes 1.32' }],
  ['[1, 2].includes(2)', 37, { is: 'true' }],
])('%s on Kubernetes 1.%d', (expression, minor, truth) => {
  expect(evaluate(expression, open(), { minorVersion: () => minor })).toEqual(truth);
});

describe('the cost bound', () => {
  const container = {
    image: 'registry.acme.dev/app:1',
    env: times(40, (index) => ({ name: `SETTING_${index}`, value: 'x'.repeat(200) })),
    volumeMounts: times(8, (index) => ({ name: `volume-${index}` })),
  };
  const known = open({
    object: {
      metadata: { annotations: { applied: 'x'.repeat(100_000) }, labels: { app: 'web' } },
      spec: { containers: times(5, () => container), volumes: container.volumeMounts },
      rows: times(2000, String),
    },
  });

  test.each([
    "object.spec.containers.exists(c, c.image.startsWith('registry.'))",
    "object.spec.containers.all(c, c.env.all(e, e.name != 'DEBUG' && has(e.value)))",
    "object.spec.containers.all(c, c.image.split('/')[0] == 'registry.acme.dev')",
    'object.spec.containers.all(c, c.volumeMounts.exists(m, m.name == object.spec.volumes[0].name))',
    "object.spec.containers.map(c, c.image).filter(i, i.endsWith(':1')).size() == 5",
    "(object.spec.containers + object.spec.containers).all(c, c.env.exists(e, e.name == 'SETTING_1'))",
    "object.metadata.labels.app.replace('w', 'd') == 'deb'",
    "object.rows.exists(row, row == '1999')",
    "!object.metadata.annotations.applied.matches('^(x+)+y$')",
  ])('lets through %s', (expression) => {
    expect(evaluate(expression, known)).toEqual({ is: 'true' });
  });

  const digits = `[${times(10, String).join()}]`;
  const text = 'object.metadata.annotations.applied';

  test.each([
    ['loops nested over literals', `${`${digits}.all(x, `.repeat(6)}true${')'.repeat(6)}`],
    ['a square of a long list', 'object.rows.all(a, object.rows.all(b, a != b || true))'],
    ['a loop over the letters of a text', `${text}.split('').all(a, a == 'x')`],
    ['a huge range', 'lists.range(1000000000).size() > 0'],
    ['a search that starts over at each letter', `${text}.findAll('x*y|x').size() > 0`],
    ['a square of a set', 'sets.equivalent(object.rows, object.rows) || true'],
    ['a long text searched in a long loop', `object.rows.exists(row, ${text}.matches(row))`],
    ['a text put into itself', `${text}.replace('x', ${text}).size() > 0`],
    ['a text multiplied by each loop', `[${text}]${'.map(a, a+a+a+a+a+a+a)'.repeat(6)}.size() > 0`],
    [
      'a list multiplied by each loop',
      `[1]${`.map(a, [${times(40, () => 'a').join()}])`.repeat(5)}.all(a, a == a)`,
    ],
  ])('does not run %s', (_, expression) => {
    expect(evaluate(expression, known)).toEqual({
      is: 'unknown',
      why: 'it is too costly to evaluate',
    });
  });

  test('gives up on a very long expression', () => {
    expect(evaluate(`${'true && '.repeat(3000)}true`, known).is).toBe('unknown');
  });

  test.each([40, 2000])('survives brackets that are %d deep', (depth) => {
    const expression = `${'('.repeat(depth)}true${')'.repeat(depth)}`;
    expect(['true', 'unknown']).toContain(evaluate(expression, known).is);
  });
});
