import { expect, onTestFinished } from 'vitest';
import type { Capture } from '@/lib/model/snapshot/capture';
import type { Input, InputName } from '@/lib/model/snapshot/inputs';
import { objectKey, type ClusterObject } from '@/lib/model/snapshot/objects';
import { clusterSources } from '@/lib/sources/cluster/cluster-source';
import type { Timings } from '@/lib/sources/cluster/timings';
import type { Source } from '@/lib/sources/source';
import type { ControlPlane } from './control-plane';
import { startFaultProxy, type FaultProxy, type FaultProxyOptions } from './fault-proxy';
import { startTunnel, type Tunnel, type TunnelOptions, type TunnelScheme } from './tunnel';

export const VALIDATING = 'validatingwebhookconfigurations';
export const CONFIGURATIONS = `/apis/admissionregistration.k8s.io/v1/${VALIDATING}`;
export const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

export function sourceFor(kubeconfig: string, timings?: Partial<Timings>): Source {
  const quick = { firstRetry: 50, longestRetry: 400, watchSettle: 200, progressGap: 0, ...timings };
  return clusterSources({ kubeconfig, contexts: [], timings: quick })[0] as Source;
}

export interface Watched {
  readonly captures: readonly Capture[];
  latest(): Capture;
  input(name: InputName): Input | undefined;
  object(key: string): ClusterObject | undefined;
  /** Waits until every input is synced or absent. */
  healthy(): Promise<void>;
  stop(): void;
}

export function keysOf({ objects }: Capture, kind: string): string[] {
  return objects
    .filter((object) => object.kind === kind)
    .map(objectKey)
    .sort();
}

/** Watches until the test ends. */
export function watch(source: Source): Watched {
  const captures: Capture[] = [];
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  source.watch((capture) => captures.push(capture), controller.signal);

  const latest = (): Capture => captures.at(-1) as Capture;
  const unwell = (): Input[] =>
    latest().inputs.filter(({ state }) => state !== 'synced' && state !== 'absent');
  return {
    captures,
    latest,
    input: (name) => latest().inputs.find(({ resource }) => resource === name),
    object: (key) => latest().objects.find((object) => objectKey(object) === key),
    healthy: () => expect.poll(unwell).toEqual([]),
    stop: () => controller.abort(),
  };
}

/** A fault proxy that lasts until the test ends. */
export async function proxyFor(
  plane: ControlPlane,
  options?: FaultProxyOptions,
): Promise<FaultProxy> {
  const proxy = await startFaultProxy(plane, options);
  onTestFinished(() => proxy.stop());
  return proxy;
}

/** A forward proxy that lasts until the test ends. */
export async function tunnelFor(scheme: TunnelScheme, options?: TunnelOptions): Promise<Tunnel> {
  const tunnel = await startTunnel(scheme, options);
  onTestFinished(() => tunnel.stop());
  return tunnel;
}

/** Creates an object that lasts until the test ends. */
export async function create(
  plane: ControlPlane,
  collection: string,
  object: { readonly metadata: { readonly name: string } },
): Promise<void> {
  const { status, body } = await plane.request('POST', collection, object);
  expect(status, JSON.stringify(body)).toBe(201);
  const path = `${collection}/${encodeURIComponent(object.metadata.name)}`;
  onTestFinished(async () => {
    await plane.request('DELETE', path);
    await expect.poll(async () => (await plane.request('GET', path)).status).toBe(404);
  });
}

type Manifest = { metadata: { name: string } } & Record<string, unknown>;

/** One webhook for each `namespace/name`. They have no rules, so none is ever called. */
export function configuration(name: string, services: string[] = [], metadata?: object): Manifest {
  return {
    metadata: { name, ...metadata },
    webhooks: services.map((service, index) => {
      const [serviceName, ...namespace] = service.split('/').reverse();
      return {
        name: `hook${index}.example.com`,
        clientConfig: { service: { namespace: namespace.reverse().join('/'), name: serviceName } },
        sideEffects: 'None',
        admissionReviewVersions: ['v1'],
      };
    }),
  };
}

export function crd(kind: string, group = 'example.com', spec?: object): Manifest {
  const plural = `${kind.toLowerCase()}s`;
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
      ...spec,
    },
  };
}
