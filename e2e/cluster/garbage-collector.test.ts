// What the ownership page says of each owner, against what kube-controller-manager then does.
// The collector acts within milliseconds, so the page is read from a twin cluster that has none.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { crd, validator } from '@/lib/model/examples/builders';
import { startControlPlane, type ControlPlane } from '../support/control-plane';
import { serveHookscope, type Served } from '../support/hookscope';

const RBAC = 'rbac.authorization.k8s.io/v1';
const ROLES = `/apis/${RBAC}/clusterroles`;
const CLASSES = '/apis/scheduling.k8s.io/v1/priorityclasses';
const CONFIGURATIONS = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';

/** The states of each configuration's owners. */
const CASES = {
  alive: ['alive'],
  terminating: ['terminating'],
  'not-verified': ['not-verified'],
  namespaced: ['namespaced'],
  'unknown-kind': ['unknown-kind'],
  'two-alive': ['alive', 'alive'],
  'beside-namespaced': ['missing', 'namespaced'],
  'beside-unknown': ['missing', 'unknown-kind'],
  'beside-alive': ['missing', 'alive'],
  replaced: ['replaced'],
  missing: ['missing'],
};

let twin: ControlPlane;
let plane: ControlPlane;
let served: Served;

async function createOwner(on: ControlPlane, state: string, name: string) {
  const create = async (path, fields = {}, metadata = {}) =>
    (await on.request('POST', path, { ...fields, metadata: { name, ...metadata } })).body.metadata
      .uid;
  const role = { apiVersion: RBAC, kind: 'ClusterRole', name, uid: crypto.randomUUID() };
  switch (state) {
    case 'alive':
      return { ...role, uid: await create(ROLES) };
    case 'terminating': {
      const uid = await create(ROLES, {}, { finalizers: ['acme.dev/hold'] });
      await on.request('DELETE', `${ROLES}/${name}`);
      return { ...role, uid };
    }
    case 'replaced':
      await create(ROLES);
      return role;
    case 'not-verified': {
      const uid = await create(CLASSES, { value: 1 });
      return { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', name, uid };
    }
    case 'namespaced':
      return { ...role, apiVersion: 'apps/v1', kind: 'Deployment' };
    case 'unknown-kind':
      return { ...role, apiVersion: 'shop.acme.dev/v1', kind: 'Store' };
    default:
      return role;
  }
}

async function populate(on: ControlPlane) {
  for (const [name, states] of Object.entries(CASES)) {
    const ownerReferences = await Promise.all(
      states.map((state, index) => createOwner(on, state, `${name}-${index}`)),
    );
    const created = await on.request(
      'POST',
      CONFIGURATIONS,
      validator({ rules: [] }, { name, ownerReferences }),
    );
    expect(created.status).toBe(201);
  }
}

/** The names of its owners, or that it is gone. */
async function fateOf(name: string) {
  const { status, body } = await plane.request('GET', `${CONFIGURATIONS}/${name}`);
  return status === 404 ? 'deleted' : body.metadata.ownerReferences.map((owner) => owner.name);
}

async function ownersOnPage(name: string) {
  const response = await fetch(
    `${served.url}/api/views/configuration?type=validating&name=${name}`,
  );
  return (await response.json()).owners ?? [];
}

async function expectPageToSay(name: string, words: string) {
  await expect
    .poll(async () => (await ownersOnPage(name)).map(({ state }) => state))
    .toEqual(CASES[name]);
  expect((await ownersOnPage(name))[0].consequence).toContain(words);
}

beforeAll(async () => {
  twin = await startControlPlane({ audit: false });
  plane = await startControlPlane({ audit: false, controllers: ['garbagecollector'] });
  await Promise.all([populate(twin), populate(plane)]);
  served = await serveHookscope(['--kubeconfig', twin.kubeconfig]);
  // It was created last, so the collector has now looked at the others.
  while ((await fateOf('missing')) !== 'deleted') await sleep(100);
});

afterAll(() => Promise.all([served?.stop(), twin?.stop(), plane?.stop()]));

test.each(['missing', 'replaced'])('a %s owner has the configuration deleted', async (name) => {
  await expectPageToSay(name, 'will delete this configuration.');
  await expect.poll(() => fateOf(name)).toBe('deleted');
});

test.each([
  ['alive', ROLES],
  ['not-verified', CLASSES],
])('deleting an owner that is %s deletes it', async (name, path) => {
  await expectPageToSay(name, 'Deleting this owner deletes the configuration');
  expect(await fateOf(name)).toEqual([`${name}-0`]);
  await plane.request('DELETE', `${path}/${name}-0`);
  await expect.poll(() => fateOf(name)).toBe('deleted');
});

test('it outlives a terminating owner only until that is gone', async () => {
  await expectPageToSay('terminating', 'once the owner is gone');
  expect(await fateOf('terminating')).toEqual(['terminating-0']);
  await plane.request('PATCH', `${ROLES}/terminating-0`, { metadata: { finalizers: null } });
  await expect.poll(() => fateOf('terminating')).toBe('deleted');
});

test('a missing owner beside a live one loses its reference', async () => {
  await expectPageToSay('beside-alive', 'drops this reference, and keeps the configuration');
  await expect.poll(() => fateOf('beside-alive')).toEqual(['beside-alive-1']);
});

test('it stays when one of two owners is deleted', async () => {
  await expectPageToSay('two-alive', 'leaves the configuration in place');
  await plane.request('DELETE', `${ROLES}/two-alive-0`);
  await expect.poll(() => fateOf('two-alive')).toEqual(['two-alive-1']);
});

test('an unknown kind keeps it, until that kind is installed', async () => {
  await expectPageToSay('unknown-kind', 'will delete it if that kind is installed');
  await expectPageToSay('beside-unknown', 'leaves this configuration alone');
  expect(await fateOf('unknown-kind')).toHaveLength(1);
  expect(await fateOf('beside-unknown')).toHaveLength(2);
  await plane.apply(crd({ kind: 'Store', scope: 'Cluster' }));
  // The collector looks for new kinds every 30 seconds, and retries with a growing delay.
  await expect.poll(() => fateOf('unknown-kind'), { timeout: 100_000 }).toBe('deleted');
});

test('a namespaced owner has kept it through all of that', async () => {
  await expectPageToSay('namespaced', 'will never delete this configuration');
  await expectPageToSay('beside-namespaced', 'leaves this configuration alone');
  expect(await fateOf('namespaced')).toHaveLength(1);
  expect(await fateOf('beside-namespaced')).toHaveLength(2);
});
