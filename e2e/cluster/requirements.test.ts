// Random webhooks and policies on a real API server, set against what requirements say of them.
// For a longer run: SEED=7 ROUNDS=20 npx vitest run e2e/cluster/requirements.test.ts
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { judgeRequirements } from '@/lib/analysis/requirements/judge';
import { GAP_REASONS } from '@/lib/analysis/requirements/judgement';
import { REQUIREMENT_DEFAULTS } from '@/lib/model/config/config';
import { binding, policy, podRule, rule } from '@/lib/model/examples/builders';
import { NAMESPACE_NAME_LABEL } from '@/lib/model/inputs/kubernetes';
import { resourceName } from '@/lib/model/snapshot/snapshot';
import { generateRounds } from '@/e2e/differential/generate';
import {
  install,
  minorVersionOf,
  readSnapshot,
  startBackends,
  type Backends,
} from '@/e2e/differential/observe';
import {
  collectionPath,
  createWorld,
  LABEL_VALUES,
  manifestAt,
  NAMED_LABELS,
  TARGETS,
  USERS,
} from '@/e2e/differential/world';
import { startControlPlane, type ControlPlane } from '@/e2e/support/control-plane';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 6);
const MET_PER_ROUND = 4;

/** Among many guards one is always near, so the far misses show only among few. */
const MIXES = [
  { webhooks: 14, policies: 14, allowFailOpen: false },
  { webhooks: 2, policies: 6, allowFailOpen: false },
  { webhooks: 6, policies: 0, allowFailOpen: true },
];

const NAMESPACES = Object.keys(NAMED_LABELS);
const ADMISSION = '/apis/admissionregistration.k8s.io/v1';

/** An object for each set of labels that the random selectors can tell apart. */
const valuesOf = (key) => [undefined, 'other', ...LABEL_VALUES[key]];
const OBJECTS = valuesOf('env').flatMap((env) =>
  valuesOf('tier').map((tier) => ({ name: `o-${env}-${tier}`, labels: { env, tier } })),
);

/** The one condition that depends on the sender is false for this user, who so gets past the most. */
const SENDER = USERS[1].username;

const STORED = TARGETS.filter(({ resource }) =>
  ['widgets', 'pods', 'horizontalpodautoscalers'].includes(resource),
);
const SUBRESOURCES = { status: 'UPDATE', scale: 'UPDATE', exec: 'CONNECT', eviction: 'CREATE' };
const WRITES = [
  { target: TARGETS[0], subresource: '', operation: 'CREATE' },
  ...STORED.flatMap((target) => [
    ...['CREATE', 'UPDATE', 'DELETE'].map((operation) => ({ target, subresource: '', operation })),
    ...Object.entries(SUBRESOURCES)
      .filter(([name]) => target.served.some(({ subresources }) => subresources.includes(name)))
      .map(([subresource, operation]) => ({ target, subresource, operation })),
  ]),
];

let plane: ControlPlane;
let backends: Backends;

async function create(path, object) {
  const { status, body } = await plane.request('POST', path, object);
  expect(status, JSON.stringify(body)).toBe(201);
}

beforeAll(async () => {
  plane = await startControlPlane({ audit: false });
  backends = await startBackends(plane);
  await createWorld(plane);
  for (const target of STORED) {
    for (const namespace of target.namespaced ? NAMESPACES : ['']) {
      await Promise.all(
        OBJECTS.map(({ name, labels }) => {
          const place = { target, via: target.served[0], namespace, name };
          return create(collectionPath(place), manifestAt(place, labels));
        }),
      );
    }
  }
});
afterAll(() => Promise.all([plane?.stop(), backends?.live.stop(), backends?.dead.stop()]));

/** What the test and the API server themselves must still write. */
const SPARED = rule({
  apiGroups: ['*'],
  apiVersions: ['*'],
  operations: ['*'],
  resources: [
    'configmaps',
    'leases',
    'validatingwebhookconfigurations',
    'mutatingwebhookconfigurations',
  ],
});

/** Its validation cannot be evaluated, so it refuses only with Deny and failurePolicy Fail. */
function policyFrom(
  { isDead, rules, failurePolicy, matchConditions, namespaceSelector, ...matching },
  index,
) {
  const name = `policy-${index}`;
  const inBinding = index % 2 === 0;
  return [
    policy(name, {
      // The plan leans to Ignore, and Audit bindings thin the guards out enough.
      failurePolicy: failurePolicy === 'Fail' ? 'Ignore' : 'Fail',
      matchConditions,
      matchConstraints: {
        ...matching,
        resourceRules: rules,
        excludeResourceRules: [SPARED],
        ...(!inBinding && { namespaceSelector }),
      },
      validations: [{ expression: 'object.noSuchField == 1' }],
    }),
    binding(name, {
      validationActions: [['Deny'], ['Audit'], ['Warn']][index % 3],
      matchResources: inBinding ? { namespaceSelector } : undefined,
    }),
  ];
}

/** Replaces all policies, and waits for one that is written last to refuse a probe. */
async function installPolicies(objects) {
  const pathOf = (kind) =>
    `${ADMISSION}/validatingadmission${kind.endsWith('Binding') ? 'policybindings' : 'policies'}`;
  for (const kind of ['Binding', 'Policy']) await plane.request('DELETE', pathOf(kind));

  const name = `sentinel-${randomUUID()}`;
  const labels = { sentinel: name };
  const sentinel = policy(name, {
    matchConstraints: {
      resourceRules: [podRule({ resources: ['configmaps'] })],
      objectSelector: { matchLabels: labels },
    },
    validations: [{ expression: 'false' }],
  });
  for (const object of [...objects, sentinel, binding(name)]) {
    await create(pathOf(object.kind), object);
  }
  const probe = () =>
    plane.request('POST', '/api/v1/namespaces/default/configmaps?dryRun=All', {
      metadata: { name: 'probe', labels },
    });
  await vi.waitUntil(
    async () => JSON.stringify((await probe()).body).includes(`${name}' with binding`),
    { timeout: 30_000 },
  );
}

/** Conditions on an object or its name are left out: the fixed objects could not make each of them false. */
function validatorsOf({ configurations }) {
  return configurations
    .flatMap(({ webhooks }) => webhooks)
    .map((each) => ({
      ...each,
      matchConditions: each.matchConditions?.filter(
        ({ expression }) => !/object|request\.name\b/i.test(expression),
      ),
    }));
}

/**
 * In a strict round every guard is broken, so a request is stopped exactly if a guard fails closed.
 * Where failing open is allowed the webhooks work, and it is enough that one is called.
 */
async function installRound(round, mix) {
  const validators = validatorsOf(round);
  const webhooks = validators
    .slice(0, mix.webhooks)
    .map((each) => ({ ...each, isDead: !mix.allowFailOpen }));
  await install(plane, backends, [{ type: 'validating', name: 'guards', webhooks }]);
  await installPolicies(
    validators.slice(mix.webhooks, mix.webhooks + mix.policies).flatMap(policyFrom),
  );
}

function requestFor({ subresource, operation }, place, labels) {
  const item = [collectionPath(place), place.name, subresource].filter(Boolean).join('/');
  if (operation === 'CONNECT') return ['POST', `${item}?stdout=true`, undefined];
  if (operation === 'DELETE') return ['DELETE', `${item}?dryRun=All`, undefined];
  if (operation === 'UPDATE') return ['PATCH', `${item}?dryRun=All`, {}];
  if (!subresource) {
    return ['POST', `${collectionPath(place)}?dryRun=All`, manifestAt(place, labels)];
  }
  return [
    'POST',
    `${item}?dryRun=All`,
    { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: place.name, labels } },
  ];
}

async function getsPast(write, place, labels, allowFailOpen) {
  const uid = randomUUID();
  const [method, path, object] = requestFor(write, place, labels);
  const { status, body } = await plane.request(method, path, object, {
    'impersonate-user': SENDER,
    'impersonate-uid': uid,
    ...(method === 'PATCH' && { 'content-type': 'application/merge-patch+json' }),
  });
  const { message = '' } = body;
  if (/resulted in error|failed calling webhook/.test(message)) return false;
  // These two come after admission.
  if (status >= 300 && !/already exists|does not have a host assigned/.test(message)) {
    throw new Error(`${method} ${path} failed outside admission: ${message}`);
  }
  return !allowFailOpen || !backends.reviews.some((review) => review.userInfo?.uid === uid);
}

function requirementFor({ target, subresource, operation }, index, allowFailOpen) {
  return {
    ...REQUIREMENT_DEFAULTS,
    name: `r${index}`,
    resources: [
      resourceName(target.resource, target.served[0].group) + (subresource && `/${subresource}`),
    ],
    operations: [operation],
    namespaceSelector: {
      matchExpressions: [{ key: NAMESPACE_NAME_LABEL, operator: 'In', values: NAMESPACES }],
    },
    allowFailOpen,
    exemptions: index % 3 === 0 ? [{ kind: 'namespace', name: 'bare', reason: 'Agreed.' }] : [],
  };
}

/** For each version and namespace: whether any request gets past. Exempt namespaces are left aside. */
async function* observeWrite(write, { exemptions, allowFailOpen }) {
  const { target, subresource } = write;
  const required = NAMESPACES.filter((name) => !exemptions.some((each) => each.name === name));
  const requests =
    target.kind === 'Namespace'
      ? required.flatMap((name) => OBJECTS.map(({ labels }) => ({ name, labels })))
      : OBJECTS;
  for (const via of target.served.filter(
    (each) => !subresource || each.subresources.includes(subresource),
  )) {
    for (const namespace of target.namespaced ? required : ['']) {
      backends.reviews.length = 0;
      const passed = await Promise.all(
        requests.map(({ name, labels }) =>
          getsPast(write, { target, via, namespace, name }, labels, allowFailOpen),
        ),
      );
      yield { version: via.version, namespace, sent: passed.length, leaks: passed.includes(true) };
    }
  }
}

/** A few that are met, and one for each reason that a gap has. */
function sampleOf(judgements) {
  const unmet = GAP_REASONS.flatMap(
    (wanted) => judgements.find(({ gaps }) => gaps.some(({ reason }) => reason === wanted)) ?? [],
  );
  return [
    ...judgements.filter(({ state }) => state === 'met').slice(0, MET_PER_ROUND),
    ...new Set(unmet),
  ];
}

test(
  `a request gets past its guards exactly where a gap is reported, in ${ROUNDS} rounds from seed ${SEED}`,
  { timeout: 120_000 * ROUNDS },
  async () => {
    const totals = { met: 0, unmet: 0, guardedPlaces: 0, gapPlaces: 0, requests: 0 };
    const reasons = new Set();
    const disagreements = [];
    const rounds = generateRounds(SEED, ROUNDS * 100, await minorVersionOf(plane));
    const orders = fc.sample(fc.shuffledSubarray(WRITES, { minLength: WRITES.length }), {
      seed: SEED,
      numRuns: ROUNDS,
    });

    for (const [number, round] of rounds.entries()) {
      const mix = MIXES[number % MIXES.length];
      await installRound(round, mix);
      const writes = orders[number];
      const requirements = writes.map((write, index) =>
        requirementFor(write, index, mix.allowFailOpen),
      );
      const judgements = judgeRequirements(await readSnapshot(plane), requirements);
      expect(judgements.filter(({ state }) => state === 'unknown')).toEqual([]);

      for (const { requirement, state, gaps } of sampleOf(judgements)) {
        const index = requirements.indexOf(requirement);
        totals[state] += 1;
        for (const { reason } of gaps) reasons.add(reason);
        for await (const { version, namespace, sent, leaks } of observeWrite(
          writes[index],
          requirement,
        )) {
          const here = gaps.filter(
            (gap) => gap.version === version && (!namespace || gap.namespaces.includes(namespace)),
          );
          totals.requests += sent;
          totals[leaks ? 'gapPlaces' : 'guardedPlaces'] += 1;
          if (leaks !== here.length > 0) {
            const { resources, operations } = requirement;
            disagreements.push({
              round: number,
              resources,
              operations,
              version,
              namespace,
              leaks,
              gaps: here,
            });
          }
        }
      }
    }

    console.info({ seed: SEED, ...totals, reasons, disagreements: disagreements.length });
    expect(disagreements.slice(0, 5)).toEqual([]);
    expect(Math.min(totals.met, totals.unmet)).toBeGreaterThan(ROUNDS);
    expect([...reasons].sort()).toEqual(GAP_REASONS.toSorted());
  },
);
