import { groupBy, indexBy, own } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import { objectKey, SERVICE_NAME_LABEL, type KubeObject } from './objects';
import { webhookKey, type Configuration, type Snapshot, type WebhookRef } from './snapshot';

function inNamespace({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** Namespaced objects are keyed `namespace/name`. */
const INDEXES = {
  webhooks: derived(({ webhooks }: Snapshot) => indexBy(webhooks, webhookKey)),
  configurations: derived(({ configurations }: Snapshot) =>
    indexBy(configurations, ({ type, name }) => `${type}:${name}`),
  ),
  resources: derived(({ resources }: Snapshot) => indexBy(resources, ({ name }) => name)),
  resourcesByGroup: derived(({ resources }: Snapshot) => groupBy(resources, ({ group }) => group)),
  resourcesByPlural: derived(({ resources }: Snapshot) =>
    groupBy(resources, ({ plural }) => plural),
  ),
  resourcesByKind: derived(({ resources }: Snapshot) =>
    groupBy(resources, ({ kind }) => kind.toLowerCase()),
  ),
  crds: derived(({ crds }: Snapshot) => indexBy(crds, ({ metadata }) => metadata.name)),
  namespaces: derived(({ namespaces }: Snapshot) =>
    indexBy(namespaces, ({ metadata }) => metadata.name),
  ),
  services: derived(({ services }: Snapshot) => indexBy(services, inNamespace)),
  slicesByService: derived(({ endpointSlices }: Snapshot) =>
    groupBy(
      endpointSlices,
      ({ metadata }) => `${metadata.namespace}/${own(metadata.labels, SERVICE_NAME_LABEL)}`,
    ),
  ),
  workloadsByNamespace: derived(({ workloads }: Snapshot) =>
    groupBy(workloads, ({ metadata }) => metadata.namespace),
  ),
  certificates: derived(({ certificates }: Snapshot) => indexBy(certificates, inNamespace)),
  owners: derived(({ owners }: Snapshot) => indexBy(owners, objectKey)),
};

type Indexes = { readonly [Name in keyof typeof INDEXES]: ReturnType<(typeof INDEXES)[Name]> };

/** Each index is built when it is asked for, so a caller depends only on the lists that it uses. */
export const lookup = memoize(
  (snapshot: Snapshot) =>
    new Proxy({} as Indexes, { get: (_, name: keyof Indexes) => INDEXES[name](snapshot) }),
);

export function configurationFor(
  snapshot: Snapshot,
  { type, configuration }: WebhookRef,
): Configuration {
  const found = lookup(snapshot).configurations.get(`${type}:${configuration}`);
  if (!found) throw new Error(`${configuration} is not a ${type} configuration of this snapshot`);
  return found;
}
