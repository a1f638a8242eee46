import { describe, expect, test } from 'vitest';
import {
  GROUP,
  mutating,
  namespace,
  rule,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import { explainManifest, explainRequests, isExplained, MAX_MANIFEST_OBJECTS } from './inputs';

const snapshot = exampleSnapshot([validator()]);
const documents = (...values: unknown[]) =>
  values.map((value, index) => ({ value, line: index + 1 }));
const request = { group: GROUP, version: 'v1', resource: 'widgets', operation: 'CREATE' };
const widget = { apiVersion: `${GROUP}/v1`, kind: 'Widget', metadata: { name: 'blue' } };

describe('requests', () => {
  test.each([
    [{ resource: 'widgest' }, /^in:2: The cluster has no resource .* Similar: widgets/],
    [{ version: 'v2' }, /is not served as "v2". Served versions: v1beta1 and v1/],
    [{ subresource: 'scale' }, /has no subresource "scale"/],
    [{ operation: 'GET' }, /only as CREATE, UPDATE and DELETE, so "GET" does not apply/],
    [{ group: '', resource: 'pods', subresource: 'log' }, /never/],
    [{ group: '' }, /no resource "widgets" in the core group/],
    [{ namspace: 'shop' }, /namspace/],
    [{ object: { metadata: { labels: { on: true } } } }, /labels\.on/],
  ])('refuses %j', (fields, message) => {
    const given = documents({ request }, { request: { ...request, ...fields } });
    expect(() => explainRequests(snapshot, 'in', given)).toThrow(message);
  });

  test('refuses an empty file', () => {
    expect(() => explainRequests(snapshot, 'in', [])).toThrow('in holds no requests.');
  });
});

describe('manifests', () => {
  test.each([
    ['nothing', [], /holds no Kubernetes objects/],
    ['too many', Array(MAX_MANIFEST_OBJECTS + 1).fill(widget), /limit of 500 objects/],
  ])('refuses %s', (_, values, message) => {
    expect(() => explainManifest(snapshot, 'in', documents(...values), {})).toThrow(message);
  });

  test("explains each item of a List, in its own namespace or else the reader's", () => {
    const items = [
      widget,
      { ...widget, metadata: { namespace: 'own' } },
      { apiVersion: 'v1', kind: 'Node', metadata: { name: 'node', namespace: 'stray' } },
    ];
    const explained = explainManifest(snapshot, 'in', documents({ kind: 'List', items }), {
      namespace: 'shop',
    });
    expect(explained.filter(isExplained).map(({ request }) => request.namespace)).toEqual([
      'shop',
      'own',
      undefined,
    ]);
  });

  test.each([
    ['no kind', { apiVersion: 'v1' }, /^in:1.*kind/],
    ['a kind of another group', { ...widget, apiVersion: 'v1' }, /no kind "Widget" in v1/],
    ['a version that is not served', { ...widget, apiVersion: `${GROUP}/v9` }, /not served/],
  ])('reports an object with %s, and explains the others', (_, object, problem) => {
    expect(explainManifest(snapshot, 'in', documents(object, widget), {})).toMatchObject([
      { problem: expect.stringMatching(problem) },
      { request: { name: 'blue' } },
    ]);
  });

  test.each([
    ['a new Namespace that matches', 'CREATE', 'new', { env: 'prod' }, 'called'],
    ['a new Namespace that does not', 'CREATE', 'new', {}, 'skipped'],
    ['a Namespace that is relabelled', 'UPDATE', 'shop', { env: 'dev' }, 'skipped'],
    ['a Namespace that may keep its label', 'UPDATE', 'shop', {}, 'undecided'],
    ['a Namespace that is deleted', 'DELETE', 'shop', { env: 'dev' }, 'called'],
  ])('places an object in %s', (_, operation, name, labels, outcome) => {
    const cluster = exampleSnapshot([
      namespace('shop', { labels: { env: 'prod' } }),
      validator({
        rules: [rule({ operations: ['*'] })],
        namespaceSelector: { matchLabels: { env: 'prod' } },
      }),
    ]);
    const pasted = documents(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } },
      widget,
    );
    const [, explained] = explainManifest(cluster, 'in', pasted, { operation, namespace: name });
    expect(explained).toMatchObject({ [outcome]: [expect.anything()] });
  });

  test('ends the chain at a refusal, and never sends the object back', () => {
    const matchConditions = [{ name: 'fails', expression: "object.metadata.labels.size == 'big'" }];
    const chain = exampleSnapshot([
      mutating([
        webhook({ name: 'first' }),
        webhook({ name: 'second', matchConditions }),
        webhook({ name: 'third' }),
      ]),
      validator(),
    ]);
    const [explained] = explainManifest(chain, 'in', documents({ ...widget, data: 'private' }), {});
    expect(explained).toMatchObject({
      called: [{ webhook: 'first' }],
      refused: [{ webhook: 'second' }],
      skipped: [{ reason: 'request-refused' }, { reason: 'request-refused' }],
    });
    expect(JSON.stringify(explained)).not.toContain('private');
  });
});
