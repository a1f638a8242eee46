import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  binding,
  crd,
  namespace,
  outside,
  podRule,
  policy,
  rule,
  validating,
  validator,
  version,
  webhook,
} from '@/lib/model/examples/builders';
import { exampleCapture, exampleSnapshot } from '@/lib/model/examples/cluster';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import { allCells, cellFor, cellsCalling, cellsIn, reachOf } from './coverage';

const pick = fc.constantFrom;
const everything = (fields = {}) =>
  rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['*'], ...fields });
const conditions = (...expressions) =>
  expressions.map((expression, index) => ({ name: `condition${index}`, expression }));

const anyRules = fc.array(
  pick(
    everything(),
    everything({ resources: ['*/*'] }),
    everything({ resources: ['*', 'pods/exec', '*/scale'] }),
    everything({ scope: 'Cluster' }),
    everything({ scope: 'Namespaced', operations: ['CREATE'] }),
    everything({ apiVersions: ['v1'] }),
    everything({ apiGroups: ['apps'] }),
    everything({ apiGroups: [''] }),
    everything({ resources: ['deployments', 'events'] }),
    rule({ apiVersions: ['v1beta1'] }),
    podRule(),
  ),
  { minLength: 1, maxLength: 2 },
);

const anySelectors = {
  matchPolicy: pick('Equivalent', 'Exact'),
  namespaceSelector: pick({}, outside('tenant'), { matchLabels: { env: 'prod' } }),
  objectSelector: pick({}, {}, { matchLabels: { tier: 'web' } }),
};

const anyConditions = fc
  .subarray(
    [
      'has(params.kinds) ? request.kind.kind in params.kinds : true',
      "params.strict || request.resource.resource == 'pods'",
      "request.requestResource.group != 'apps'",
      "object.kind != 'Gadget'",
      "oldObject.apiVersion == 'v1'",
      "[request].exists(each, each.requestKind.version == 'v1')",
      "request.subResource == 'status'",
      "request.namespace != 'tenant'",
      "request.kind.kind != 'Pod' || isSemver('1.0.0')",
    ],
    { maxLength: 2 },
  )
  .map((some) => conditions(...some));

const anyMatching = { matchConditions: anyConditions, failurePolicy: pick('Fail', 'Ignore') };
const anyMatch = fc.record(
  { resourceRules: anyRules, excludeResourceRules: anyRules, ...anySelectors },
  { requiredKeys: [] },
);

const anyPolicy = fc.record({
  spec: fc.record({
    ...anyMatching,
    matchConstraints: fc.tuple(anyRules, anyMatch).map(([resourceRules, match]) => ({
      resourceRules,
      ...match,
    })),
    paramKind: pick(undefined, { apiVersion: 'v1', kind: 'ConfigMap' }),
  }),
  matchResources: anyMatch,
});

const anySnapshot = fc
  .tuple(
    fc.array(fc.record({ rules: anyRules, ...anySelectors, ...anyMatching }), { maxLength: 3 }),
    fc.array(anyPolicy, { maxLength: 3 }),
    pick('v1.30.0', 'v1.37.0'),
  )
  .map(([webhooks, policies, serverVersion]) => {
    const capture = exampleCapture([
      namespace('tenant'),
      crd({
        kind: 'Gadget',
        versions: [version('v1', { subresources: { scale: {}, status: {} } })],
      }),
      crd({ kind: 'Region', scope: 'Cluster' }),
      crd({ kind: 'Space', plural: 'namespaces' }),
      validating(webhooks.map((each, index) => webhook({ ...each, name: `w${index}.acme.dev` }))),
      ...policies.flatMap(({ spec, matchResources }, index) => [
        policy(`policy${index}`, spec),
        binding(`policy${index}`, { matchResources }),
      ]),
    ]);
    return buildSnapshot({ ...capture, cluster: { ...capture.cluster, serverVersion } });
  });

it('gives each cell the entries that matching it alone would', { tags: ['slow'] }, () => {
  const textOf = ({ webhooks, policies }) =>
    JSON.stringify(
      [...webhooks, ...policies].map(({ guard, role, verdict, constraints }) => [
        guard.ref,
        role,
        verdict,
        constraints,
      ]),
    );
  fc.assert(
    fc.property(anySnapshot, pick(undefined, 'tenant'), (snapshot, chosen) => {
      for (const api of snapshot.resources) {
        for (const cell of cellsIn(snapshot, api, chosen)) {
          const { target, operation } = cell;
          const request = { target, operation, namespace: api.namespaced ? chosen : undefined };
          expect(textOf(cell)).toBe(textOf(cellFor(snapshot, request)));
        }
      }
    }),
    { seed: 20261231, numRuns: 150 },
  );
});

it.each([
  ['no condition', []],
  ['a condition that stops at its parameters', ["has(params.kinds) ? object.kind == 'A' : true"]],
  ['a condition on the resource', ["request.resource.resource != 'leases'"]],
])('needs no more entries for more resources, with %s', (_, expressions) => {
  const matchConditions = conditions(...expressions);
  function countWith(length) {
    const cells = allCells(
      exampleSnapshot([
        ...Array.from({ length }, (_, index) => crd({ kind: `Thing${index}` })),
        validator({ rules: [everything()], matchConditions }),
        policy('guard', { matchConstraints: { resourceRules: [everything()] }, matchConditions }),
        binding('guard'),
      ]),
    );
    const lists = new Set(cells.flatMap(({ webhooks, policies }) => [webhooks, policies]));
    return { lists: lists.size, entries: new Set([...lists].flat()).size };
  }
  expect(countWith(50)).toEqual(countWith(1));
});

it("does not take one policy's exclusion of a resource for all that are like it", () => {
  const guard = (name, excludeResourceRules) => [
    policy(name, { matchConstraints: { resourceRules: [everything()], excludeResourceRules } }),
    binding(name),
  ];
  const cells = allCells(
    exampleSnapshot([...guard('all', []), ...guard('some', [everything({ apiGroups: [''] })])]),
  );
  const rolesIn = (resource) =>
    cells.find(({ target }) => target.resource === resource).policies.map(({ role }) => role);
  expect(rolesIn('pods')).toEqual(['direct', 'skipped']);
  expect(rolesIn('deployments')).toEqual(['direct', 'direct']);
});

it("keeps a webhook's reach when a binding changes, and gives its cells the new policies", () => {
  const capture = exampleCapture([
    validator(),
    policy('guard', { matchConstraints: { resourceRules: [everything()] } }),
  ]);
  const before = buildSnapshot(capture);
  const after = buildSnapshot(
    { ...capture, objects: [...capture.objects, binding('guard')] },
    before,
  );
  const [hook] = before.webhooks;
  const policyCounts = (snapshot) =>
    new Set(cellsCalling(snapshot, hook).map(({ policies }) => policies.length));
  expect(reachOf(before, hook)).toBe(reachOf(after, hook));
  expect([policyCounts(before), policyCounts(after)]).toEqual([new Set([0]), new Set([1])]);
});
