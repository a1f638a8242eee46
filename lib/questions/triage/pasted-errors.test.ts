import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { MAX_ERROR_BYTES } from '@/lib/analysis/errors/limit';
import { errorsIn } from './pasted-errors';

const FAILURE =
  'Internal error occurred: failed calling webhook "a.acme.dev": failed to call webhook: ' +
  'Post "https://a.shop.svc:443/mutate?timeout=5s": No agent available';
const denial = (why: string) => `admission webhook "b.acme.dev" denied the request: ${why}`;

const SEEN = [
  ['ReplicaSet', 'shop', denial('no team label')],
  ['ReplicaSet', 'shop', denial('no limits')],
  ['Pod', 'shop', 'Back-off pulling image'],
  ['ReplicaSet', 'billing', `Error creating: ${FAILURE}`],
  ['Job', 'reports', `(combined from similar events): Error creating: ${FAILURE}`],
  ['Kustomization', 'flux-system', `Secret/web/tls dry-run failed (InternalError): ${FAILURE}`],
  ['Application', 'argocd', `Sync operation failed: ${FAILURE}`],
];
const listOf = (about: string, text: string) => ({
  kind: 'List',
  items: SEEN.map(([kind, namespace, message]) => ({
    kind: 'Event',
    [about]: { kind, namespace },
    [text]: message,
  })),
});
const core = listOf('involvedObject', 'message');
const rows = SEEN.map(
  ([kind, namespace, message]) =>
    `${namespace}   2m   Warning   Failed   ${kind.toLowerCase()}/web   ${message}\n`,
);

test.each([
  ['YAML', dump(core)],
  ['YAML from Windows', `\uFEFF${dump(core).replaceAll('\n', '\r\n')}`],
  ['YAML under its command', `$ kubectl get events -A -o yaml\n${dump(core)}`],
  ['JSON', JSON.stringify(core, null, 4)],
  ['events.k8s.io', dump(listOf('regarding', 'note'))],
  ['a stream of documents', core.items.map((item) => dump(item)).join('---\n')],
  ['a table', `NAMESPACE   LAST SEEN   TYPE   REASON   OBJECT   MESSAGE\n${rows.join('')}`],
])('Events as %s', (_, text) => {
  expect(errorsIn(text)).toMatchObject([
    { detail: 'tunnel-down', count: 4, namespaces: ['billing', 'reports', 'web'] },
    { quote: denial('no team label'), namespaces: ['shop'] },
    { quote: denial('no limits'), namespaces: ['shop'] },
  ]);
});

test('Events that were cut short still give their errors', () => {
  const errors = errorsIn(JSON.stringify(core, null, 4).slice(0, -5));
  expect(errors.map(({ cause }) => cause)).toEqual(['denied', 'unreachable']);
});

test('reads a text of exactly the limit', () => {
  expect(errorsIn(FAILURE.padStart(MAX_ERROR_BYTES))).toHaveLength(1);
});

test.each([
  ['too much', 'x'.repeat(MAX_ERROR_BYTES + 1), /limit of 4 MB/],
  ['too many bytes', 'é'.repeat(MAX_ERROR_BYTES / 2 + 1), /limit of 4 MB/],
  ['nothing', ' \r\n', /no error text/],
])('refuses %s', (_, text, message) => {
  expect(() => errorsIn(text)).toThrow(message);
});
