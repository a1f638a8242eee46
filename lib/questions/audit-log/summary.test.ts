import { describe, expect, it } from 'vitest';
import type { PatchOperation } from '@/lib/model/audit-log/entry';
import { auditedBy, auditEvent, type LoggedRequest } from '@/lib/model/examples/audit-events';
import { outside, rule, validator } from '@/lib/model/examples/builders';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { AUDIT_LOG_FORMATS } from '@/lib/present/exports/audit-log/formats';
import { entryOf } from '@/lib/sources/audit-log/event';
import { exportCommands } from './export-commands';
import { LogSummary, type LogQuestion } from './summary';
import { MAX_ROWS } from './tally';

function summarise(
  requests: readonly LoggedRequest[],
  question: LogQuestion = {},
  snapshot?: Snapshot,
) {
  const summary = new LogSummary(question, snapshot);
  for (const request of requests) summary.add(entryOf(auditEvent(request))!);
  return summary.document({ unreadable: 0, tooLong: 0 });
}

const add = (path: string, value: unknown = 1): PatchOperation => ({ op: 'add', path, value });
const replace = (path: string, value: unknown = 2) => ({ op: 'replace', path, value });
const patchedBy = (...patches: PatchOperation[][]) => ({
  mutators: patches.map((patch, index) => ({ webhook: 'abc'.charAt(index), patch })),
});
const deniedWith = (words: string) => `admission webhook "v.acme.dev" denied the request: ${words}`;

describe('mutations', () => {
  it('are counted by request, and a repeated line counts once', () => {
    const request = patchedBy([add('/list/-'), add('/list/-', 2)]);
    const { mutations } = summarise([{ ...request, id: 'a' }, { ...request, id: 'a' }, request]);
    expect(mutations).toMatchObject([
      { webhook: 'a', resource: 'pods', op: 'add', path: '/list/-', count: 2 },
    ]);
  });

  it('at Metadata are "something", and not "nothing"', () => {
    const document = summarise([{ ...patchedBy([add('/a')]), level: 'Metadata', name: 'x' }], {
      object: 'pod/x',
    });
    expect(document.mutations).toMatchObject([{ webhook: 'a', count: 1 }]);
    expect(document.notShown).toContainEqual(expect.stringContaining('changed something'));
    expect(AUDIT_LOG_FORMATS.text(document)).toContain('a changed something');
  });
});

it.each<[string, PatchOperation[][], string[]]>([
  ['the same field', [[add('/a')], [replace('/a')]], ['a b /a']],
  ['the same value', [[add('/a')], [add('/a'), add('/b')]], []],
  ['a removal', [[add('/a')], [{ op: 'remove', path: '/a' }]], ['a b /a']],
  ['three in turn', [[add('/a')], [replace('/a')], [replace('/a', 3)]], ['a b /a', 'b c /a']],
  ['one webhook alone', [[add('/a'), replace('/a')], [add('/ab')]], []],
  ['two appends', [[add('/list/-')], [add('/list/-', 2)]], []],
  ['two inserts', [[add('/list/1')], [add('/list/1', 2)]], []],
  ['a new key in a new map', [[add('/map', { x: 1 })], [add('/map/y')]], []],
  ['a key of that map', [[add('/map', { 'x/y': 1 })], [replace('/map/x~1y')]], ['a b /map/x~1y']],
  ['a parent that drops it', [[add('/map/x')], [replace('/map', {})]], ['a b /map/x']],
  ['a parent that keeps it', [[add('/map/x')], [replace('/map', { x: 1, y: 2 })]], []],
  ['a list that keeps it', [[add('/list/-')], [replace('/list', [0, 1, 2])]], []],
  ['an item that has moved', [[add('/list/0/x')], [add('/list/0', {}), add('/list/0/x', 2)]], []],
])('overwrites: %s', (_, patches, expected) => {
  const { overwrites } = summarise([patchedBy(...patches)]);
  expect(
    overwrites.map(({ earlier, later, path }) => `${earlier.webhook} ${later.webhook} ${path}`),
  ).toEqual(expected);
});

it('lists as unchecked only what was stored', () => {
  const skipped = { failedOpenValidators: ['v'] };
  const { unchecked, notShown } = summarise([
    { ...skipped, name: 'stored' },
    { name: 'mutator', mutators: [{ webhook: 'm', failsOpen: true }] },
    { ...skipped, owner: 'ReplicaSet/cart-6b8f9d' },
    { ...skipped, owner: 'ReplicaSet/cart-6b8f9d' },
    { ...skipped, level: 'Metadata' },
    { name: 'checked' },
    { ...skipped, name: 'dry', dryRun: true },
    { ...skipped, name: 'refused', error: 'no' },
    { ...skipped, name: 'deleted', verb: 'delete' },
    { ...skipped, name: 'evicted', target: '/v1/pods/eviction' },
  ]);
  expect(
    unchecked.map(({ webhook, name, owner, count }) => [webhook, name ?? owner, count]),
  ).toEqual([
    ['v', 'ReplicaSet/cart-6b8f9d', 2],
    ['v', 'stored', 1],
    ['m', 'mutator', 1],
    ['v', undefined, 1],
  ]);
  expect(notShown.join()).toMatch(
    /1 request created an object whose name.*2 requests that stored nothing/,
  );
});

it('tells denials, failures and audited validations apart', () => {
  const invalid = 'Pod "a" is invalid: spec.containers[1].name: Duplicate value: "a"';
  expect(
    summarise([
      { target: '/v1/pods/eviction', user: 'drainer', error: deniedWith('not now') },
      {
        error: `ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no`,
        annotations: auditedBy('p', 'no', ['Deny', 'Audit']),
      },
      { annotations: auditedBy('q', 'unpinned') },
      { error: 'failed calling webhook "v.acme.dev": context deadline exceeded' },
      { error: invalid, ...patchedBy([add('/a')]) },
      { error: invalid },
      { error: 'pods "a" already exists' },
    ]),
  ).toMatchObject({
    denials: [
      { guard: 'v.acme.dev', user: 'drainer', subresource: 'eviction', message: 'not now' },
      { guard: 'p', binding: 'b', message: 'no' },
    ],
    wouldDeny: [{ guard: 'q', message: 'unpinned' }],
    failures: [
      { webhook: 'v.acme.dev', cause: 'timeout' },
      { cause: 'mutation-made-invalid', count: 1 },
    ],
  });
});

describe('versions', () => {
  const widgets = (version: string, fields: LoggedRequest = {}) => ({
    target: `shop.acme.dev/${version}/widgets`,
    name: 'a',
    user: version,
    ...fields,
  });

  it('without a cluster, calls a version old once a later one is seen', () => {
    const oldIn = (...versions: string[]) =>
      summarise(versions.map((each) => widgets(each)))
        .versions.filter(({ isOld }) => isOld)
        .map(({ version }) => version);
    expect(oldIn('v1beta1')).toEqual([]);
    expect(oldIn('v1alpha1', 'v1beta1')).toEqual(['v1alpha1']);
    expect(oldIn('v1beta1', 'v1', 'v2alpha1')).toEqual(['v1beta1']);
  });

  it('with one, names the writes that bypassed an Exact guard', () => {
    const rules = [rule({ apiVersions: ['v1'] })];
    const snapshot = exampleSnapshot([
      validator({ rules, matchPolicy: 'Exact', namespaceSelector: outside('default') }),
    ]);
    const { versions, bypasses } = summarise(
      [
        widgets('v1beta1'),
        widgets('v1'),
        ...[{ verb: 'get' }, { dryRun: true }, { error: 'no' }, { namespace: 'default' }].map(
          (fields) => widgets('v1beta1', { ...fields, user: 'harmless' }),
        ),
      ],
      {},
      snapshot,
    );
    expect(bypasses).toMatchObject([
      { guard: 'widget.shop.acme.dev', name: 'a', user: 'v1beta1', count: 1 },
    ]);
    expect(versions.filter(({ skipped }) => skipped?.length)).toMatchObject([
      { user: 'v1beta1', isOld: true },
    ]);
  });
});

describe("one object's story", () => {
  const LOG: LoggedRequest[] = [
    { user: 'pod', owner: 'ReplicaSet/cart-6b8f9d', time: '2026-01-01T00:00:03Z' },
    {
      user: 'deployment',
      target: 'apps/v1/deployments',
      name: 'cart',
      time: '2026-01-01T00:00:01Z',
    },
    {
      user: 'replicaset',
      target: 'apps/v1/replicasets',
      name: 'cart-6b8f9d',
      time: '2026-01-01T00:00:02Z',
    },
    {
      user: 'binding',
      target: '/v1/pods/binding',
      name: 'cart-6b8f9d-x2x4z',
      time: '2026-01-01T00:00:04Z',
    },
    { user: 'status', verb: 'patch', target: '/v1/pods/status', name: 'cart-6b8f9d-x2x4z' },
    { user: 'neighbour', owner: 'ReplicaSet/cart-redis-6b8f9d' },
    { user: 'neighbour', verb: 'delete', name: 'cart-redis-x2x4z' },
    { user: 'custom', target: 'acme.dev/v1/policies', name: 'cart' },
  ];

  it.each([
    ['deployment/cart', ['deployment', 'replicaset', 'pod', 'binding']],
    ['deploy/cart', ['deployment', 'replicaset', 'pod', 'binding']],
    ['Pod/cart-6b8f9d-x2x4z', ['pod', 'binding']],
    ['Policy/cart', ['custom']],
    ['deployment/car', []],
  ])('%s', (object, users) => {
    expect(summarise(LOG, { object }).story?.map(({ user }) => user)).toEqual(users);
  });

  it('says what it cannot attribute', () => {
    expect(summarise(LOG, { object: 'pod/cart-6b8f9d-x2x4z' }).story?.[0]?.isUncertain).toBe(true);
    const { story, notShown } = summarise([{ level: 'Metadata' }], { object: 'deployment/cart' });
    expect([story, notShown[0]]).toEqual([[], expect.stringContaining('neither name nor owner')]);
  });

  it('follows the namespace and the times', () => {
    const [from, to] = ['2026-01-01T00:00:02Z', '2026-01-01T00:00:03Z'].map(Date.parse);
    expect(summarise(LOG, { from, to }).log.selected).toBe(2);
    expect(summarise(LOG, { namespace: 'other' }).log.selected).toBe(0);
  });

  it.each([{ object: 'cart' }, { namespace: 'No!' }, { from: 2, to: 1 }])(
    'refuses %j',
    (question) => {
      expect(() => summarise([], question)).toThrow(/is not|ends before/);
    },
  );
});

describe.each(Object.entries(AUDIT_LOG_FORMATS))('as %s', (_, format) => {
  const secret = {
    name: 'x',
    ...patchedBy([add('/env', [{ value: 'hunter2' }])], [replace('/env', 'hunter3')]),
  };
  const LOG = [
    {
      ...secret,
      error: deniedWith('hunter2 is weak'),
      annotations: auditedBy('p', 'so is hunter3'),
    },
    { ...secret, error: 'Pod "x" is invalid: spec.env: Invalid value: "hunter2": no' },
    { ...secret, error: 'Internal error occurred: replace operation does not apply: hunter2' },
  ];

  it('shows a value only when asked', () => {
    expect(format(summarise(LOG, { object: 'pod/x' }))).not.toContain('hunter');
    expect(format(summarise(LOG, { object: 'pod/x', showValues: true }))).toContain('hunter2');
  });

  it("keeps a log's text from acting", () => {
    const text = format(summarise([{ user: '=cmd\x1b[2J', error: deniedWith('no') }]));
    expect(text).not.toContain('\x1b');
    expect(text).not.toContain(',=cmd');
  });
});

it('keeps a bounded number of rows, and says so', () => {
  const requests = Array.from({ length: MAX_ROWS + 1 }, (_, index) => ({
    name: `p${index}`,
    failedOpenValidators: ['v'],
  }));
  const { unchecked, cut, notShown } = summarise(requests);
  expect([unchecked.length, cut]).toEqual([MAX_ROWS, ['unchecked']]);
  expect(notShown[0]).toContain('lack rows: unchecked');
});

it.each([
  [
    'arn:aws:eks:eu-west-1:123456789012:cluster/prod',
    /--region eu-west-1 .*\/aws\/eks\/prod\/cluster .*--end-time 60000 /,
  ],
  [
    'gke_acme_europe-west1_prod',
    /cluster_name="prod".*timestamp<="1970-01-01T00:01:00.000Z"' --project acme /,
  ],
])('fills in the export command for %s', (id, command) => {
  const snapshot = exampleSnapshot([]);
  const [first] = exportCommands(
    { from: 0, to: 60_000 },
    { ...snapshot, cluster: { ...snapshot.cluster, id } },
  );
  expect(first.command).toMatch(command);
});
