import { expect, test } from 'vitest';
import {
  clientConfig,
  mutating,
  outside,
  podRule,
  runningApp,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { exampleSnapshot } from '@/lib/model/examples/cluster';
import { kubectlFor } from '@/lib/analysis/fixes/kubectl';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import { triage, type TriageChoices } from './triage';

const NO_ENDPOINTS =
  'failed calling webhook "widget.shop.acme.dev": failed to call webhook: ' +
  'Post "https://shop-webhook.shop-system.svc:443/validate?timeout=10s": no endpoints available';
const UNTRUSTED = NO_ENDPOINTS.replace('no endpoints available', 'signed by unknown authority');
const stopped = runningApp('shop', 0);

function run(objects: ClusterObject[], text = NO_ENDPOINTS, choices?: TriageChoices) {
  const kubectl = kubectlFor({ context: 'test' });
  return triage({ snapshot: exampleSnapshot(objects), kubectl }, text, choices);
}

test.each([
  ['broken', [validator(), ...stopped], NO_ENDPOINTS, /still broken/],
  ['recovered', [validator()], NO_ENDPOINTS, /2 ready endpoints/],
  ['recovered', [validator({ failurePolicy: 'Ignore' }), ...stopped], NO_ENDPOINTS, /Ignore now/],
  ['unknown', [validator()], UNTRUSTED, /may still be there/],
  [
    'unknown',
    [validator({ clientConfig: clientConfig({ path: '/new' }) })],
    NO_ENDPOINTS,
    /now calls/,
  ],
  [
    'unknown',
    [validator({ name: 'widgets.shop.acme.dev' })],
    NO_ENDPOINTS,
    /Similar names: widgets/,
  ],
])('sets the error beside today: %s (%#)', (state, objects, text, message) => {
  expect(run(objects, text).errors[0]?.today).toEqual({
    state,
    message: expect.stringMatching(message),
  });
});

const onPods = validator({ rules: [podRule()] });

test.each([
  ['a named namespace', [validator()], NO_ENDPOINTS, 'shop', /"values":\["shop"\]/],
  ['no namespace', [validator(), ...stopped], NO_ENDPOINTS, undefined, /does not say which/],
  [
    'one that is out already',
    [validator({ namespaceSelector: outside('shop-system') })],
    NO_ENDPOINTS,
    'shop-system',
    /already leaves out/,
  ],
  [
    "the backend's own, in a deadlock",
    [onPods, ...stopped],
    NO_ENDPOINTS,
    undefined,
    /"values":\["shop-system"\]/,
  ],
  [
    "not the backend's own, while it has pods",
    [onPods],
    UNTRUSTED,
    undefined,
    /does not say which/,
  ],
])('an exclusion for %s', (_, objects, text, namespace, expected) => {
  const step = run(objects, text, { namespace }).errors[0]?.steps.find(
    ({ action }) => action === 'exclude',
  );
  expect(step?.commands?.[0]?.run ?? step?.withheld).toMatch(expected);
});

test('offers no command while namesakes cannot be told apart', () => {
  const denial = 'admission webhook "widget.shop.acme.dev" denied the request: no';
  expect(
    run([mutating([webhook()]), validator()], denial, { namespace: 'shop' }).errors,
  ).toMatchObject([
    { candidates: [{ type: 'validating' }, { type: 'mutating' }], steps: [{ action: 'cure' }] },
  ]);
});

test('says so when it does not understand', () => {
  expect(run([validator()], 'ImagePullBackOff')).toMatchObject({
    cause: 'unrecognized',
    candidates: [],
    errors: [],
  });
});

test('refuses a namespace that is no name', () => {
  expect(() => run([], NO_ENDPOINTS, { namespace: 'a; b' })).toThrow('not the name of a namespace');
});
