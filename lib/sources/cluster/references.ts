import { own, uniqueBy } from '@/lib/base/collections';
import { isDnsLabel } from '@/lib/base/names';
import { inputOf, type ObjectInput } from '@/lib/model/snapshot/inputs';
import {
  INJECT_CA_FROM,
  SERVICE_NAME_LABEL,
  type ClientConfig,
  type ClusterObject,
  type ConfigurationObject,
  type ServiceObject,
  type WorkloadObject,
} from '@/lib/model/snapshot/objects';

export interface Reference {
  readonly namespace?: string;
  readonly name: string;
}

/**
 * For each input that is read only in part: the objects that it is read for.
 * EndpointSlices and workloads are read for their Services.
 */
export type References = Partial<Record<ObjectInput, readonly Reference[]>>;

// The API server accepts any text in a reference. What cannot be a name names nothing, and must
// not find its way into a request.
const PATH_SEGMENT = /^(?!\.\.?$)[^/%]+$/;

const keyOf = ({ namespace = '', name }: Reference): string => `${namespace}/${name}`;

function isConfiguration(object: ClusterObject): object is ConfigurationObject {
  return object.kind.endsWith('WebhookConfiguration');
}

function clientConfigsOf(object: ClusterObject): (ClientConfig | undefined)[] {
  if (isConfiguration(object)) return object.webhooks?.map((each) => each.clientConfig) ?? [];
  if (object.kind !== 'CustomResourceDefinition') return [];
  return [object.spec.conversion?.webhook?.clientConfig];
}

function certificateOf({ metadata }: ConfigurationObject): Reference[] {
  const [namespace = '', ...rest] = metadata.annotations?.[INJECT_CA_FROM]?.split('/') ?? [];
  const name = rest.join('/');
  return isDnsLabel(namespace) && PATH_SEGMENT.test(name) ? [{ namespace, name }] : [];
}

/** What webhook configurations and CRDs refer to. */
export function referencesOf(objects: readonly ClusterObject[]): References {
  const configurations = objects.filter(isConfiguration);
  const services = uniqueBy(
    objects
      .flatMap(clientConfigsOf)
      .flatMap((clientConfig) => clientConfig?.service ?? [])
      .filter(({ namespace, name }) => isDnsLabel(namespace) && isDnsLabel(name)),
    keyOf,
  );
  const owners = configurations
    .flatMap(({ metadata }) => metadata.ownerReferences ?? [])
    .filter(({ name }) => PATH_SEGMENT.test(name));
  const ownersIn = (input: ObjectInput): Reference[] =>
    uniqueBy(
      owners.filter((owner) => inputOf(owner) === input),
      keyOf,
    );

  return {
    services,
    endpointslices: services,
    deployments: services,
    statefulsets: services,
    daemonsets: services,
    certificates: uniqueBy(configurations.flatMap(certificateOf), keyOf),
    clusterroles: ownersIn('clusterroles'),
    clusterrolebindings: ownersIn('clusterrolebindings'),
    apiservices: ownersIn('apiservices'),
  };
}

function selects({ metadata, spec }: ServiceObject, workload: WorkloadObject): boolean {
  if (metadata.namespace !== workload.metadata.namespace) return false;
  const labels = workload.spec?.template?.metadata?.labels;
  const selector = Object.entries(spec?.selector ?? {});
  return selector.length > 0 && selector.every(([key, value]) => own(labels, key) === value);
}

/** Drops what a watch that is wider than its references brought along. */
export function onlyReferredTo(
  objects: readonly ClusterObject[],
  references: readonly Reference[],
  services: readonly ServiceObject[],
): ClusterObject[] {
  const wanted = new Set(references.map(keyOf));
  return objects.filter((object) => {
    const { namespace, labels } = object.metadata;
    switch (object.kind) {
      case 'EndpointSlice':
        return wanted.has(keyOf({ namespace, name: labels?.[SERVICE_NAME_LABEL] ?? '' }));
      case 'Deployment':
      case 'StatefulSet':
      case 'DaemonSet':
        return services.some((service) => selects(service, object));
      default:
        return wanted.has(keyOf(object.metadata));
    }
  });
}
