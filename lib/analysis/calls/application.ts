// People think in applications: a release, or failing that a backend.
import { installersOfObject } from '@/lib/analysis/ownership/installers';
import { groupBy, uniqueBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { listOf } from '@/lib/base/words';
import { configurationFor, policyObjectFor } from '@/lib/model/snapshot/lookup';
import type { KubeObject } from '@/lib/model/snapshot/objects';
import {
  backendName,
  type Backend,
  type Policy,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { backendOfCallee, isPolicy, remoteCallees, type Callee } from './callee';

export interface Application {
  /** A release as `namespace/name`, the name of a backend, or that of a policy with no release. */
  readonly id: string;
  /** What people call it, such as "kueue". No two have the same. */
  readonly name: string;
}

/** Charts and Kubebuilder end a Service's or a namespace's name with these. */
const SUFFIX = /(^manager|(^|-)(admission|webhooks?|controller|server|service|svc|system))(-|$).*/;

/** These generate a policy from each of their own. */
const ENGINE_GROUP = /(gatekeeper)\.sh\/|(kyverno)\.io\//;

function shortNameOf(backend: Backend): string {
  const { name = '', namespace = '' } = backend.service ?? {};
  return name.replace(SUFFIX, '') || namespace.replace(SUFFIX, '') || backendName(backend);
}

function releaseOf(objects: readonly KubeObject[]): Application | undefined {
  const [id] = objects.flatMap(installersOfObject).flatMap(({ release }) => release ?? []);
  return id ? { id, name: id.slice(id.indexOf('/') + 1) } : undefined;
}

/** By the name of the backend. */
const ofBackends = derived((snapshot: Snapshot): ReadonlyMap<string, Application> => {
  const webhooks = groupBy(snapshot.webhooks, ({ backend }) => backendName(backend));
  const all = uniqueBy(remoteCallees(snapshot).map(backendOfCallee), backendName).map((backend) => {
    const key = backendName(backend);
    const objects = (webhooks.get(key) ?? []).map(
      (each) => configurationFor(snapshot, each).object,
    );
    return { key, ...(releaseOf(objects) ?? { id: key, name: shortNameOf(backend) }) };
  });
  const byName = groupBy(
    uniqueBy(all, ({ id }) => id),
    ({ name }) => name,
  );
  return new Map(
    all.map(({ key, id, name }) => [key, { id, name: byName.get(name)?.length === 1 ? name : id }]),
  );
});

export function applicationOf(snapshot: Snapshot, backend: Backend): Application {
  const id = backendName(backend);
  return ofBackends(snapshot).get(id) ?? { id, name: shortNameOf(backend) };
}

const applicationOfPolicy = derived((snapshot: Snapshot, policy: Policy): Application => {
  const object = policyObjectFor(snapshot, policy);
  const backends = [...ofBackends(snapshot).values()];
  const owners = (object.metadata.ownerReferences ?? []).map(({ apiVersion }) => apiVersion).join();
  const engine = ENGINE_GROUP.exec(owners)?.slice(1).find(Boolean);
  if (engine) return backends.find(({ name }) => name === engine) ?? { id: engine, name: engine };
  const own = releaseOf([object]) ?? { id: policy.name, name: policy.name };
  return backends.find(({ id, name }) => id === own.id || name === own.name) ?? own;
});

export function applicationOfCallee(snapshot: Snapshot, callee: Callee): Application {
  return isPolicy(callee)
    ? applicationOfPolicy(snapshot, callee)
    : applicationOf(snapshot, backendOfCallee(callee));
}

export interface InstalledApplication extends Application {
  /** Its webhooks in call order, then its conversions, then its policies. */
  readonly callees: readonly Callee[];
}

export const applicationsOf = derived((snapshot: Snapshot): readonly InstalledApplication[] => {
  const all: Callee[] = [...remoteCallees(snapshot), ...snapshot.policies];
  const byId = groupBy(all, (callee) => applicationOfCallee(snapshot, callee).id);
  return [...byId.values()].map((callees) => ({
    callees,
    ...applicationOfCallee(snapshot, callees[0]),
  }));
});

/** "kueue", or "kueue and 2 more". */
export function applicationNames(snapshot: Snapshot, webhooks: readonly Webhook[]): string {
  return listOf(
    webhooks.map(({ backend }) => applicationOf(snapshot, backend).name),
    2,
  );
}
