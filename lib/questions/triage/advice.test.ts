import { describe, expect, it } from 'vitest';
import { contextOf } from '@/lib/analysis/checks/test-cases';
import {
  binding,
  clientConfig,
  crd,
  mutating,
  namespace,
  outside,
  podRule,
  policy,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { blockedWorkload, event } from '@/lib/model/examples/diagnostics';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import { recentErrorsOf } from './recent';
import { triage } from './triage';

const DENIAL = 'admission webhook "widget.shop.acme.dev" denied the request: no';
const POLICY = "ValidatingAdmissionPolicy 'p' with binding 'b' denied request:";
const NO_PARAMS = `${POLICY} failed to configure binding: no params found for policy binding`;
const EMPTYING = 'Failed to delete all resource types, 1 remaining:';

const diagnosisOf = (text: string, given: ClusterObject[] = [validator()]) =>
  triage(contextOf({ given }), text).errors[0];

describe('a denial', () => {
  it.each([
    [`error when creating "a.yaml": ${DENIAL}`, undefined],
    [`Error from server: error when deleting "a.yaml": ${DENIAL}`, 'delete-denied'],
    [`$ kubectl delete widget a\nError from server: ${DENIAL}`, 'delete-denied'],
    [`${EMPTYING} ${DENIAL}`, 'delete-denied'],
    [`error when evicting pods/"a" -n "shop": ${DENIAL}`, 'eviction-denied'],
    [`garbagecollector.go:360] "Error syncing item" err="${DENIAL}"`, 'garbage-collector-denied'],
    [`${POLICY} expression 'object.a' resulted in error: no such key: a`, 'expression-error'],
    [NO_PARAMS, 'policy-misconfigured'],
    [`${EMPTYING} ${NO_PARAMS}`, 'namespace-terminating'],
  ])('%s is %s', (text, detail) => {
    const diagnosis = diagnosisOf(text);
    expect(diagnosis?.detail).toBe(detail);
    expect(diagnosis?.steps[0]?.summary).not.toMatch(/change the object/i);
  });

  it.each([
    [{ operations: ['DELETE' as const] }, 'delete-denied'],
    [{ resources: ['pods/eviction'] }, 'eviction-denied'],
    [{ operations: ['CREATE' as const, 'DELETE' as const] }, undefined],
  ])('by a webhook with the rule %j is %s', (fields, detail) => {
    expect(diagnosisOf(DENIAL, [validator({ rules: [podRule(fields)] })])?.detail).toBe(detail);
  });

  it('for lack of parameters follows the state of the namespace', () => {
    const text = `kubectl delete pod a -n shop\n${NO_PARAMS}`;
    const deleted = namespace('shop', { deletionTimestamp: '2025-12-31T23:00:00Z' });
    expect(diagnosisOf(text, [deleted])?.detail).toBe('namespace-terminating');
    expect(diagnosisOf(text, [namespace('shop')])?.detail).toBe('policy-misconfigured');
  });

  it.each([
    [`${POLICY} no owner`, 'warn'],
    [NO_PARAMS, 'fail-open'],
    [`${EMPTYING} ${NO_PARAMS}`, 'fail-open'],
  ])('%s is mitigated by %s', (text, action) => {
    const given = [policy('p', {}), binding('b', { policyName: 'p' })];
    expect(diagnosisOf(text, given)?.steps.map((step) => step.action)).toEqual(['cure', action]);
  });
});

it.each([
  [`error when evicting pods/"a" -n "shop" (will retry after 5s): ${DENIAL}`, ['shop']],
  [`server-side apply failed for object shop/a apps/v1, Kind=Deployment: ${DENIAL}`, ['shop']],
  [`replica_set.go:560] sync "shop/a-6b8f9d" failed with ${DENIAL}`, ['shop']],
  [`me@box:~$ kubectl -n shop apply -f a.yaml\n${DENIAL}`, ['shop']],
  [`$ kubectl logs -n argocd deploy/a\n${DENIAL}`, []],
  [`kubectl apply -n a -f a\nkubectl apply -n b -f b\n${DENIAL}`, []],
  [`Name:   a\nNamespace:   shop\nEvents:\n  Error creating: ${DENIAL}`, ['shop']],
  [`Name:   a\nNamespace:   argocd\nKind:   Application\nMessage: ${DENIAL}`, []],
  [
    `$ kubectl get events -n shop\nLAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n5s  Warning  FailedCreate  job/a  ${DENIAL}`,
    ['shop'],
  ],
  [
    'admission webhook "validate.kyverno.svc-fail" denied the request: \n\nresource Pod/shop/a was blocked due to the following policies',
    ['shop'],
  ],
])('finds in %j the namespaces %j', (text, namespaces) => {
  expect(diagnosisOf(text)?.namespaces).toEqual(namespaces);
});

it.each([
  [['v1'], /can be read as widgets.v1.shop/],
  [['v1beta1', 'v1'], /listing widgets.v1.shop.acme.dev fails. Try widgets.v1beta1/],
])(
  'with conversion down and objects stored as %j, names what can be read',
  (storedVersions, advice) => {
    const versions = crd().spec.versions.map((each) => ({ ...each, storage: each.name === 'v1' }));
    const text = 'conversion webhook for shop.acme.dev/v1beta1, Kind=Widget failed: EOF';
    const given = [crd({ conversion: clientConfig(), storedVersions, versions })];
    expect(diagnosisOf(text, given)?.steps.at(-1)?.summary).toMatch(advice);
  },
);

describe('a refusal by a built-in plugin', () => {
  const given = [
    namespace('shop'),
    validator({ rules: [podRule()] }),
    mutating([
      webhook({ name: 'mesh.acme.dev', rules: [podRule()] }),
      webhook({ name: 'away.acme.dev', rules: [podRule()], namespaceSelector: outside('shop') }),
    ]),
  ];

  it.each([
    'violates PodSecurity "restricted:latest": privileged (container "mesh")',
    'failed quota: compute: must specify limits.cpu for: mesh',
    'exceeded quota: compute, requested: limits.cpu=2, used: limits.cpu=1, limited: limits.cpu=2',
    '[maximum cpu usage per Container is 1, but limit is 2]',
  ])('lists only the mutators there: %s', (words) => {
    const diagnosis = diagnosisOf(`kubectl run a -n shop\npods "a" is forbidden: ${words}`, given);
    expect(diagnosis?.message).toContain('no webhook failed or denied it');
    expect(diagnosis?.candidates.map((each) => each.webhook)).toEqual(['mesh.acme.dev']);
    expect(diagnosis?.webhook).toBeUndefined();
  });

  it('lists none for another kind', () => {
    const text = 'services "a" is forbidden: exceeded quota: count, requested: services=1';
    expect(diagnosisOf(text, given)).toMatchObject({ cause: 'quota-denied', candidates: [] });
  });
});

it('takes the type of a slow webhook from the error', () => {
  const given = [validator(), mutating([webhook()])];
  const typesIn = (text: string) => diagnosisOf(text, given)?.candidates.map(({ type }) => type);
  expect(
    typesIn('admission plugin "MutatingAdmissionWebhook" failed to complete mutation in 13s'),
  ).toEqual(['mutating']);
  expect(
    typesIn('["Call validating webhook" configuration:a,webhook:widget.shop.acme.dev,resource:'),
  ).toEqual(['validating']);
});

it('puts a dropped version before the conversion that went with it', () => {
  const text = `* spec.conversion.webhookClientConfig: Forbidden: should not be set
* spec.conversion.conversionReviewVersions: Forbidden: should not be set
* status.storedVersions[0]: Invalid value: "v1beta1": missing from spec.versions`;
  expect(triage(contextOf({ given: [] }), text).errors).toMatchObject([
    { cause: 'stored-version-removed' },
    { cause: 'conversion-config-rejected', count: 1 },
  ]);
});

it('lists each recent error once, and those that are over last', () => {
  const refused = (name: string, message: string) =>
    event({
      namespace: name,
      message: `Error creating: ${message}`,
      involvedObject: { kind: 'ReplicaSet', namespace: name, name: 'cart-6b8f9d' },
    });
  const { snapshot } = contextOf({
    given: [
      refused('a', `${POLICY} no`),
      ...blockedWorkload({ namespace: 'a', created: 2 }),
      refused('b', DENIAL),
      refused('c', DENIAL),
    ],
  });
  expect(recentErrorsOf(snapshot)).toMatchObject([
    { id: 'denied:widget.shop.acme.dev', isOver: false, error: { namespaces: ['b', 'c'] } },
    { id: 'policy-denied:p:b', isOver: true },
  ]);
});
