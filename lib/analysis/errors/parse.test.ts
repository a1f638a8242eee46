import { describe, expect, test } from 'vitest';
import { parseMessage } from './parse';

const URL = 'https://shop-webhook.shop-system.svc:443/validate';
const failure = (ending: string, name = 'widget.shop.acme.dev') =>
  `Internal error occurred: failed calling webhook "${name}": failed to call webhook: Post "${URL}?timeout=10s": ${ending}`;
const ERROR = failure('no endpoints available for service "shop-webhook"');
const PARSED = { cause: 'no-endpoints', webhook: 'widget.shop.acme.dev', url: URL };

const patchError = (resource: string, namespace: string, error = ERROR) =>
  `Error from server (InternalError): error when applying patch:\n{"metadata":{"namespace":"decoy"}}\nto:\n` +
  `Resource: "${resource}", GroupVersionKind: "x/v1, Kind=X"\nName: "web", Namespace: "${namespace}"\n` +
  `for: "web.yaml": error when patching "web.yaml": ${error}`;
const wrap = (text: string, width: number, margin = '\n') =>
  text.replace(new RegExp(`.{${width}}`, 'g'), `$&${margin}`);

describe('text as people paste it', () => {
  test.each([
    ['kubectl', `Error from server (InternalError): error when creating "web.yaml": ${ERROR}\n`],
    ['Helm', `Error: INSTALLATION FAILED: 1 error occurred:\n\t* ${ERROR}\n\n`],
    ['Argo CD', `one or more objects failed to apply, reason: ${ERROR} (retried 5 times).`],
    [
      'an Event',
      `Warning  FailedCreate  2m (x17 over 8m)  replicaset-controller  Error creating: ${ERROR}`,
    ],
    [
      'a JSON log line',
      JSON.stringify({ level: 'error', error: ERROR, next: 'connection refused' }),
    ],
    [
      'a JSON log line in another',
      JSON.stringify({ log: `${JSON.stringify({ error: ERROR })}\n` }),
    ],
    [
      'a YAML condition',
      `conditions:\n- message: '${ERROR.replaceAll(': ', ':\n    ')}'\n  reason: FailedCreate`,
    ],
    ['YAML in double quotes', `message: ${JSON.stringify(ERROR).replaceAll(': ', ':\\\n  \\ ')}`],
    ['colours', `\x1b[31m${ERROR.replace('webhook', '\x1b[1;31mwebhook\x1b[0m')}\x1b[0m`],
    ['colours in JSON', JSON.stringify(ERROR.replace('webhook', '\x1b[1mwebhook\x1b[0m'))],
    ['CRLF', wrap(ERROR, 60, '\r\n')],
    ['CRLF in JSON', JSON.stringify(wrap(ERROR, 60, '\r\n'))],
    ['Terraform', wrap(ERROR, 70, '\n│ ')],
    ['a chat', ERROR.replace(/"([^"]+)"/g, '“$1”')],
    ['the same error many times', `${ERROR}\n`.repeat(3)],
    ['a log that goes on', `${ERROR}\nW0101 dial tcp: no service port, connection refused`],
  ])('%s', (_, text) => {
    expect(parseMessage(text)).toMatchObject([PARSED]);
  });

  test('lines wrapped at any width', () => {
    const text = patchError('apps/v1, Resource=deployments', 'production');
    const request = { namespace: 'production', resource: 'deployments.apps' };
    for (let width = 5; width < 200; width += 1) {
      expect(parseMessage(wrap(text, width)), `width ${width}`).toMatchObject([
        { ...PARSED, request },
      ]);
    }
  });

  test('several errors at once, each with its own request', () => {
    const text = [
      patchError('/v1, Resource=services', 'one', failure('EOF', 'a.acme.dev')),
      'Error from server: admission webhook "b.acme.dev" denied the request: no',
      patchError('/v1, Resource=services', 'two'),
    ].join('\r\n');
    expect(parseMessage(text).map(({ cause, request }) => [cause, request.namespace])).toEqual([
      ['connection-dropped', 'one'],
      ['denied', undefined],
      ['no-endpoints', 'two'],
    ]);
  });

  test('an error that was cut short claims no more than it shows', () => {
    expect(parseMessage(ERROR.slice(0, ERROR.indexOf('.svc')))).toMatchObject([
      { cause: 'call-failed', url: undefined },
    ]);
  });

  test('the cause after a very long name', () => {
    const name = `${'a'.repeat(240)}.acme.dev`;
    expect(parseMessage(failure('EOF', name).replace('/validate', `/${name}`))).toMatchObject([
      { cause: 'connection-dropped' },
    ]);
  });

  test.each([
    ['admission webhook "a.acme.dev" does not support dry run', 'dry-run-unsupported'],
    [
      `pods "web" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: expression 'a' resulted in error: x`,
      'policy-denied',
    ],
    [
      'Timeout: request did not complete within requested timeout - context deadline exceeded',
      'request-timeout',
    ],
  ])('%s', (text, cause) => {
    expect(parseMessage(text)).toMatchObject([{ cause }]);
  });

  test.each([
    'The connection to the server localhost:8080 was refused',
    'pods "web" is forbidden: User "alice" cannot create resource "pods"',
    'Error: kustomize: replace operation does not apply: doc is missing path: /spec',
  ])('finds nothing in: %s', (text) => {
    expect(parseMessage(text)).toEqual([]);
  });
});

describe('the request is right or absent', () => {
  const forbidden = `"web" is forbidden: expression 'object.a' resulted in error: no such key: a`;

  test.each([
    [
      'kubectl',
      patchError('/v1, Resource=services', 'shop'),
      { resource: 'services', namespace: 'shop' },
    ],
    ['kubectl, cluster-scoped', patchError('/v1, Resource=nodes', ''), { resource: 'nodes' }],
    [
      'kubectl, refused',
      patchError('/v1, Resource=pods', 'shop', `pods ${forbidden}`),
      { resource: 'pods', namespace: 'shop' },
    ],
    [
      'kubectl, in JSON',
      JSON.stringify(patchError('/v1, Resource=pods', 'shop')),
      { resource: 'pods', namespace: 'shop' },
    ],
    [
      'Flux',
      `Deployment/shop/web dry-run failed (InternalError): ${ERROR}`,
      { kind: 'Deployment', namespace: 'shop' },
    ],
    ['Flux, cluster-scoped', `ClusterRole/web dry-run failed: ${ERROR}`, { kind: 'ClusterRole' }],
    [
      'Helm',
      `UPGRADE FAILED: cannot patch "web" with kind Deployment: ${ERROR}`,
      { kind: 'Deployment' },
    ],
    ['a whole resource name', `Error creating: superpods ${forbidden}`, { resource: 'superpods' }],
    ["an Application's own namespace", `metadata:\n  namespace: argocd\nmessage: '${ERROR}'`, {}],
    [
      "a controller's own namespace",
      JSON.stringify({ namespace: 'flux-system', error: ERROR }),
      {},
    ],
    [
      'a namespace in a denial',
      'admission webhook "a.acme.dev" denied the request: use namespace "other"',
      {},
    ],
    [
      'an earlier, unrelated error',
      `${patchError('/v1, Resource=nodes', 'x', 'invalid')}\nError from server: ${ERROR}`,
      {},
    ],
  ])('%s', (_, text, request) => {
    expect(parseMessage(text).map((error) => error.request)).toEqual([request]);
  });
});

describe('hostile text', () => {
  test.each([
    '\\',
    ' ',
    '\x1b[1;',
    '\x1b]',
    'failed calling webhook "',
    "is forbidden: expression '",
    "AdmissionPolicy '",
    'conversion webhook for a/v1, Kind=',
    'failed calling webhook "a": Post "https://',
    `${'A'.repeat(60)}/${'a'.repeat(60)}/${':a'.repeat(600)} failed calling webhook "a"`,
  ])('reads a flood of %j, and the error before it', (filler) => {
    const text = `${ERROR}\n\n`.padEnd(256 * 1024, filler);
    expect(parseMessage(text)[0]).toMatchObject(PARSED);
  });
});
