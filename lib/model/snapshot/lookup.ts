import { groupBy, indexBy, memoize, own } from '@/lib/base/collections';
import { objectKey, SERVICE_NAME_LABEL } from './objects';
import { webhookKey, type Configuration, type Snapshot, type WebhookRef } from './snapshot';

/** Indexes over a snapshot, built once. Namespaced objects are keyed `namespace/name`. */
export const lookup = memoize((snapshot: Snapshot) => {
  const inNamespace = ({ metadata }: { metadata: { namespace?: string; name: string } }): string =>
    `${metadata.namespace}/${metadata.name}`;
  return {
    webhooks: indexBy(snapshot.webhooks, webhookKey),
    configurations: indexBy(snapshot.configurations, ({ type, name }) => `${type}:${name}`),
    resources: indexBy(snapshot.resources, ({ name }) => name),
    resourcesByGroup: groupBy(snapshot.resources, ({ group }) => group),
    resourcesByPlural: groupBy(snapshot.resources, ({ plural }) => plural),
    resourcesByKind: groupBy(snapshot.resources, ({ kind }) => kind.toLowerCase()),
    crds: indexBy(snapshot.crds, ({ metadata }) => metadata.name),
    namespaces: indexBy(snapshot.namespaces, ({ metadata }) => metadata.name),
    services: indexBy(snapshot.services, inNamespace),
    slicesByService: groupBy(
      snapshot.endpointSlices,
      ({ metadata }) => `${metadata.namespace}/${own(metadata.labels, SERVICE_NAME_LABEL)}`,
    ),
    workloadsByNamespace: groupBy(snapshot.workloads, ({ metadata }) => metadata.namespace),
    certificates: indexBy(snapshot.certificates, inNamespace),
    owners: indexBy(snapshot.owners, objectKey),
  };
});

export function configurationFor(
  snapshot: Snapshot,
  { type, configuration }: WebhookRef,
): Configuration {
  const found = lookup(snapshot).configurations.get(`${type}:${configuration}`);
  if (!found) throw new Error(`${configuration} is not a ${type} configuration of this snapshot`);
  return found;
}
