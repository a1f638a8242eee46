import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { REQUIRED_RULES, startControlPlane } from '@/e2e/support/control-plane';
import {
  configuration,
  CONFIGURATIONS,
  create,
  keysOf,
  sourceFor,
  tunnelFor,
  VALIDATING,
  watch,
} from '@/e2e/support/live-source';
import { clusterSources } from '@/lib/sources/cluster/cluster-source';

const BACKENDS = Array.from({ length: 17 }, (_, index) => `operator${index}`);
const ADDED = 'ValidatingWebhookConfiguration/added';

let plane;
afterEach(() => vi.unstubAllEnvs());

function withBackends(flags) {
  beforeAll(async () => {
    plane = await startControlPlane({ flags });
    for (const name of BACKENDS) {
      await plane.request('POST', '/api/v1/namespaces', { metadata: { name } });
      await plane.request('POST', `/api/v1/namespaces/${name}/services`, {
        metadata: { name },
        spec: { selector: { app: name }, ports: [{ port: 443 }] },
      });
    }
    const services = BACKENDS.map((name) => `${name}/${name}`);
    await plane.request('POST', CONFIGURATIONS, configuration('operators', services));
  });
  afterAll(() => plane?.stop());
}

/** Through a proxy that counts the connections, and cannot see into them. */
async function watchCounted({ scheme = 'http', user = { token: plane.token }, ...timings } = {}) {
  const serving = scheme === 'https' ? plane.serving : undefined;
  const tunnel = await tunnelFor(scheme, { serving });
  const kubeconfig = plane.writeKubeconfig(user, { 'proxy-url': tunnel.url });
  const watched = watch(sourceFor(kubeconfig, timings));
  await watched.healthy();
  expect(keysOf(watched.latest(), 'Service')).toHaveLength(BACKENDS.length);
  return { tunnel, watched, kubeconfig };
}

async function expectToFollow(watched) {
  await create(plane, CONFIGURATIONS, configuration('added'));
  await expect.poll(() => watched.object(ADDED)).toBeDefined();
}

const complaintsOf = ({ captures }) =>
  new Set(captures.flatMap(({ inputs }) => inputs.flatMap(({ message }) => message ?? [])));

describe('a cluster with 17 backends', () => {
  withBackends();

  test.each(['http', 'https', 'socks5'])('takes one connection through %s', async (scheme) => {
    const { tunnel, watched } = await watchCounted({ scheme });
    await expectToFollow(watched);
    expect(tunnel.targets).toHaveLength(1);

    watched.stop();
    await expect.poll(tunnel.openConnections).toBe(0);
  });

  test('takes one for each watch over HTTP/1.1, where quiet ones stay open', async () => {
    vi.stubEnv('DISABLE_HTTP2', 'true');
    const { tunnel, watched } = await watchCounted({ scheme: 'socks5', response: 4000 });
    const opened = tunnel.targets.length;
    await sleep(5000);
    expect(tunnel.openConnections()).toBeGreaterThan(2 * BACKENDS.length);
    await expect.poll(tunnel.openConnections).toBeLessThanOrEqual(52);
    expect(tunnel.targets.length - opened).toBeLessThan(BACKENDS.length);
    await expectToFollow(watched);
  });

  test('is followed over HTTP/1.1 by an account that reads Services only in their namespaces', async () => {
    vi.stubEnv('DISABLE_HTTP2', 'true');
    const { username, kubeconfig } = await plane.account('narrow', REQUIRED_RULES);
    const metadata = { name: 'services' };
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['list', 'watch'] }];
    const rbac = '/apis/rbac.authorization.k8s.io/v1';
    await plane.request('POST', `${rbac}/clusterroles`, { metadata, rules });
    for (const namespace of BACKENDS) {
      await plane.request('POST', `${rbac}/namespaces/${namespace}/rolebindings`, {
        metadata,
        roleRef: { kind: 'ClusterRole', ...metadata },
        subjects: [{ kind: 'User', name: username }],
      });
    }
    const watched = watch(sourceFor(kubeconfig));
    await expect.poll(() => keysOf(watched.latest(), 'Service')).toHaveLength(BACKENDS.length);
    await expect.poll(() => watched.input('services').state).toBe('synced');
  });

  test('is read once over at most eight', async () => {
    const tunnel = await tunnelFor('http');
    await sourceFor(
      plane.writeKubeconfig({ token: plane.token }, { 'proxy-url': tunnel.url }),
    ).read();
    expect(tunnel.targets.length).toBeLessThanOrEqual(8);
  });

  test('gives each reading of the counters a new one', async () => {
    const tunnel = await tunnelFor('http');
    const kubeconfig = plane.writeKubeconfig({ token: plane.token }, { 'proxy-url': tunnel.url });
    const isReading = ({ requestURI }) => requestURI === '/metrics';
    watch(clusterSources({ kubeconfig, contexts: [], trafficInterval: 1000 })[0]);
    await expect.poll(() => plane.auditLog().filter(isReading).length).toBeGreaterThanOrEqual(2);
    expect(tunnel.targets.length).toBeGreaterThanOrEqual(3);
    await expect.poll(tunnel.openConnections).toBe(1);
  });

  test('resumes with no warning when its connection is cut', async () => {
    const { tunnel, watched } = await watchCounted();
    tunnel.cutConnections();
    await expectToFollow(watched);
    expect(complaintsOf(watched)).toEqual(new Set());
    expect(tunnel.targets).toHaveLength(2);
  });

  test('goes stale when its connection is silent, and catches up over a new one', async () => {
    const { tunnel, watched } = await watchCounted({ heartbeat: 500, response: 3000 });
    tunnel.silence();
    await expectToFollow(watched);
    await watched.healthy();
    expect(complaintsOf(watched)).toEqual(new Set([`${plane.server} did not answer in time.`]));
    await expect.poll(tunnel.openConnections).toBe(1);
  });

  test('moves to a new connection when its client certificate is replaced', async () => {
    const file = join(plane.folder, 'client.pem');
    async function issueTo(commonName) {
      const binding = ['clusterrolebinding', commonName, '--clusterrole=cluster-admin'];
      await plane.kubectl(['create', ...binding, `--user=${commonName}`]);
      const { cert, key } = plane.authority.issue({ commonName });
      writeFileSync(`${file}.new`, cert + key);
      renameSync(`${file}.new`, file);
    }
    await issueTo('before');
    const user = { 'client-certificate': file, 'client-key': file };
    const { tunnel, watched } = await watchCounted({ user, watch: 3000 });

    await issueTo('after');
    await expect.poll(() => plane.auditLog().at(-1).user.username).toBe('after');
    await expect.poll(tunnel.openConnections).toBe(1);
    await expectToFollow(watched);
    expect(complaintsOf(watched)).toEqual(new Set());
  });

  test('says why when its token is refused', async () => {
    const watched = watch(sourceFor(plane.writeKubeconfig({ token: 'wrong' })));
    await expect
      .poll(() => watched.latest().inputs.filter(({ state }) => state === 'loading'))
      .toEqual([]);
    expect(watched.input(VALIDATING).message).toMatch(/answered 401/);
  });
});

describe('an API server that allows 25 streams, and sends GOAWAY as often as it can', () => {
  withBackends(['--http2-max-streams-per-connection=25', '--goaway-chance=0.02']);

  test('is followed with no warning, and no watch waits for another', async () => {
    const { tunnel, watched } = await watchCounted({ watch: 600_000 });
    const watches = () => plane.auditLog().filter(({ verb }) => verb === 'watch');
    await expect.poll(() => watches().length).toBeGreaterThan(5 * BACKENDS.length);
    await expectToFollow(watched);
    expect(tunnel.openConnections()).toBeGreaterThanOrEqual(4);
    expect(tunnel.openConnections()).toBeLessThanOrEqual(25);
    expect(complaintsOf(watched)).toEqual(new Set());
  });

  test('leaves no connection behind as its watches move on', async () => {
    const { tunnel, watched } = await watchCounted({ watch: 2000 });
    await expect.poll(() => tunnel.targets.length, { timeout: 90_000 }).toBeGreaterThan(15);
    await expectToFollow(watched);
    await expect.poll(tunnel.openConnections).toBeLessThan(12);
    expect(complaintsOf(watched)).toEqual(new Set());

    watched.stop();
    await expect.poll(tunnel.openConnections).toBe(0);
  });
});
