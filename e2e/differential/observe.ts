// What the real API server does. Writes are dry runs, which are admitted like any other request.
import { randomUUID } from 'node:crypto';
import { expect, vi } from 'vitest';
import {
  startServiceBackend,
  type Backend,
  type Review,
  type ServiceBackend,
} from '@/e2e/support/backend';
import type { ControlPlane } from '@/e2e/support/control-plane';
import { sourceFor } from '@/e2e/support/live-source';
import type { UserInfo } from '@/lib/analysis/admission/request';
import { unique } from '@/lib/base/collections';
import { memoize, memoizeByText } from '@/lib/base/memoize';
import { rule, webhook } from '@/lib/model/examples/builders';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import { apiVersionOf } from '@/lib/model/snapshot/objects';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Request } from '@/lib/questions/simulator/request';
import type { PlannedConfiguration, PlannedRequest } from './generate';
import { DEPLOYER, type Paste } from './pastes';
import { collectionPath, manifestAt } from './world';

export interface Observation {
  readonly request: Request;
  readonly auditId: string;
  /** `type:configuration:webhook apiVersion`, in the order in which they first came. */
  readonly calls: readonly string[];
  /** The message, if a condition or a failed call refused the request. */
  readonly refusal?: string;
}

type Manifest = NonNullable<Request['object']>;

const configurationsOf = (type: string): string =>
  `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`;

export async function minorVersionOf(plane: ControlPlane): Promise<number> {
  const { body } = await plane.request<{ gitVersion: string }>('GET', '/version');
  return Number(body.gitVersion.split('.')[1]);
}

export async function readSnapshot(plane: ControlPlane): Promise<Snapshot> {
  return buildSnapshot(await sourceFor(plane.kubeconfig).read());
}

/**
 * Configurations take effect after a moment, in the order in which they were written. So one more
 * is written last, which is consulted first, and refuses a probe in words of its own.
 */
export async function awaitConfigurations(plane: ControlPlane, type: string): Promise<void> {
  const expression = `object['${randomUUID()}'] == 1`;
  const labels = { probe: 'true' };
  const sentinel = webhook({
    rules: [rule({ apiGroups: [''], resources: ['configmaps'] })],
    objectSelector: { matchLabels: labels },
    matchConditions: [{ name: 'fails', expression }],
  });
  const probe = async (): Promise<string> => {
    const path = '/api/v1/namespaces/default/configmaps?dryRun=All';
    const { body } = await plane.request('POST', path, { metadata: { name: 'probe', labels } });
    return JSON.stringify(body);
  };
  const collection = configurationsOf(type);
  await plane.request('POST', collection, { metadata: { name: '0' }, webhooks: [sentinel] });
  await vi.waitUntil(async () => (await probe()).includes(expression), {
    timeout: 30_000,
    interval: 10,
  });
  await plane.request('DELETE', `${collection}/0`);
}

export interface Backends {
  readonly live: Backend;
  /** Hookscope sees no ready endpoint. It fails each call, but records it first. */
  readonly dead: Backend;
  /** The reviews of both, in the order in which they came. */
  readonly reviews: Review[];
}

export async function startBackends(plane: ControlPlane): Promise<Backends> {
  const reviews: Review[] = [];
  const start = (name: string, answer: () => object): Promise<ServiceBackend> =>
    startServiceBackend(plane, {
      name,
      handler(review) {
        reviews.push(review);
        return answer();
      },
    });
  const live = await start('live', () => ({ allowed: true }));
  const dead = await start('dead', () => Promise.reject(new Error('dead')));
  await dead.setEndpoint('none');
  return { live, dead, reviews };
}

export function webhookKeyAt(path: string): string {
  return path.slice(1).replaceAll('/', ':');
}

/** Replaces all webhooks. Each gets a path that gives its key. */
export async function install(
  plane: ControlPlane,
  { live, dead }: Backends,
  configurations: readonly PlannedConfiguration[],
): Promise<void> {
  const types = ['validating', 'mutating'];
  for (const type of types) {
    const { body } = await plane.request<{
      items: { metadata: { name: string }; webhooks?: [] }[];
    }>('GET', configurationsOf(type));
    const installed = body.items.filter(({ webhooks }) => webhooks);
    await Promise.all(
      installed.map(({ metadata }) =>
        plane.request('DELETE', `${configurationsOf(type)}/${metadata.name}`),
      ),
    );
  }
  for (const type of types) {
    for (const { name, webhooks } of configurations.filter((each) => each.type === type)) {
      const { status, body } = await plane.request('POST', configurationsOf(type), {
        metadata: { name },
        webhooks: webhooks.map(({ isDead, ...fields }, index) => {
          const hook = `hook${webhooks.length - index}.acme.dev`;
          const clientConfig = (isDead ? dead : live).clientConfig(`/${type}/${name}/${hook}`);
          return webhook({ ...fields, name: hook, clientConfig, timeoutSeconds: 30 });
        }),
      });
      expect(status, JSON.stringify(body)).toBe(201);
    }
    await awaitConfigurations(plane, type);
  }
}

/** Every write is a dry run, so an object is read only once. */
const storedIn = memoize((plane: ControlPlane) =>
  memoizeByText(Infinity, async (path) => (await plane.request<Manifest>('GET', path)).body),
);

async function objectsFor(
  plane: ControlPlane,
  planned: PlannedRequest,
): Promise<{ object?: Manifest; oldObject?: Manifest }> {
  const { operation, subresource, name, labels, annotations, target } = planned;
  const metadata = { name };
  if (operation === 'CONNECT') return {};
  if (subresource === 'eviction') {
    return { object: { apiVersion: 'policy/v1', kind: 'Eviction', metadata } };
  }
  if (subresource === 'binding') {
    return { object: { apiVersion: 'v1', kind: 'Binding', metadata, target: { name: 'node' } } };
  }
  if (operation === 'CREATE') {
    return { object: manifestAt(planned, labels, annotations) as Manifest };
  }

  const path = `${collectionPath(planned)}/${name}${subresource === 'scale' ? '/scale' : ''}`;
  const oldObject = await storedIn(plane)(path);
  if (operation === 'DELETE') return { oldObject };
  // Other subresources drop a change of labels between the mutating and the validating phase.
  const keepsLabels = !subresource || target.kind === 'Namespace';
  const object = {
    ...oldObject,
    metadata: { ...oldObject.metadata, ...(keepsLabels && { labels, annotations }) },
  };
  return { object, oldObject };
}

function uidOf(review: Review): string | undefined {
  return (review as { userInfo?: UserInfo }).userInfo?.uid;
}

/** The API server admits some requests, such as deleting a pod, more than once. */
function callsIn(reviews: readonly Review[]): string[] {
  return unique(
    reviews.map(
      ({ path, resource }) => `${webhookKeyAt(path)} ${resource && apiVersionOf(resource)}`,
    ),
  );
}

/** Sends a manifest with kubectl. `objects` are what webhooks that match everything were sent. */
export async function observePaste(
  plane: ControlPlane,
  backends: Backends,
  { verb, text }: Paste,
): Promise<{ calls: string[]; objects: object[] }> {
  const uid = randomUUID();
  await plane.kubectl(
    [verb, '--dry-run=server', `--as=${DEPLOYER}`, `--as-uid=${uid}`, '-f-'],
    // Older kubectls take whatever starts with a brace for JSON.
    `---\n${text}`,
  );
  const reviews = backends.reviews.filter((review) => uidOf(review) === uid);
  const objects = reviews
    .filter(({ path }) => path.includes('/all/'))
    .flatMap(({ object }) => object ?? []);
  return { calls: callsIn(reviews), objects };
}

const METHODS = { CREATE: 'POST', UPDATE: 'PUT', DELETE: 'DELETE', CONNECT: 'POST' };

async function observe(
  plane: ControlPlane,
  backends: Backends,
  planned: PlannedRequest,
): Promise<Observation> {
  const { target, via, operation, subresource, namespace, name, userInfo } = planned;
  const objects = await objectsFor(plane, planned);
  const dryRun = operation !== 'CONNECT';
  const item = operation === 'CREATE' && !subresource ? '' : name;
  const path = [collectionPath(planned), item, subresource].filter(Boolean).join('/');

  // The uid comes back in each review, so that calls are never attributed by their timing.
  const uid = randomUUID();
  const { status, body } = await plane.request<{ message?: string }>(
    METHODS[operation],
    `${path}?${dryRun ? 'dryRun=All' : 'stdout=true'}`,
    objects.object,
    { 'impersonate-user': userInfo.username, 'impersonate-uid': uid, 'audit-id': uid },
  );
  const { message = '' } = body;
  const refusal = /resulted in error|failed calling webhook/.test(message) ? message : undefined;
  if (status >= 300 && !refusal && !message.includes('does not have a host assigned')) {
    throw new Error(`${operation} ${path} failed outside admission: ${message}`);
  }

  const calls = callsIn(backends.reviews.filter((review) => uidOf(review) === uid));
  const address = {
    group: via.group,
    version: via.version,
    resource: target.resource,
    subresource,
  };
  return {
    request: {
      ...address,
      operation,
      namespace,
      name,
      ...objects,
      userInfo: { ...userInfo, groups: [...userInfo.groups] },
      dryRun,
    },
    auditId: uid,
    calls,
    refusal,
  };
}

const CONCURRENCY = 16;

/** In any order. */
export async function observeAll(
  plane: ControlPlane,
  backends: Backends,
  requests: readonly PlannedRequest[],
): Promise<Observation[]> {
  backends.reviews.length = 0;
  const waiting = requests.values();
  const observations: Observation[] = [];
  const senders = Array.from({ length: CONCURRENCY }, async () => {
    for (const planned of waiting) observations.push(await observe(plane, backends, planned));
  });
  await Promise.all(senders);
  return observations;
}
