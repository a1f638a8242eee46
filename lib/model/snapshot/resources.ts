import { groupBy, sortBy, unique } from '@/lib/base/collections';
import { memoizeByAll } from '@/lib/base/derived';
import { memoize, resultKeeper } from '@/lib/base/memoize';
import { BUILT_IN_GROUPS } from './built-ins';
import { backendOf } from './defaults';
import type { ServedSubresource, ServedVersion } from './discovery';
import type { CrdObject, Operation } from './objects';
import { resourceName, type ApiResource, type Subresource } from './snapshot';

/** Discovery lists these with ordinary verbs, but admission sees them as CONNECT. */
const CONNECT_SUBRESOURCES = new Set(['attach', 'exec', 'portforward', 'proxy']);

const WRITES: readonly Operation[] = ['CREATE', 'UPDATE', 'DELETE'];

function subresourceOf({ subresource, kind, verbs }: ServedSubresource): Subresource {
  const operations = CONNECT_SUBRESOURCES.has(subresource)
    ? (['CONNECT'] as const)
    : WRITES.filter((operation) => verbs.includes(operation.toLowerCase()));
  return { name: subresource, kind, operations };
}

function discoveredResources(discovery: readonly ServedVersion[]): ApiResource[] {
  const served = discovery.flatMap(({ group, version, resources }) =>
    resources.map((found) => ({ group, version, ...found })),
  );
  const byName = groupBy(served, ({ resource, group }) => resourceName(resource, group));
  return [...byName].map(([name, versions]) => {
    const [{ group, resource, singular, kind, shortNames, namespaced }] = versions;
    return {
      name,
      group,
      plural: resource,
      singular: singular || kind.toLowerCase(),
      kind,
      shortNames,
      namespaced,
      origin: BUILT_IN_GROUPS.has(group) ? 'built-in' : 'unknown',
      versions: versions.map((each) => ({
        name: each.version,
        served: true,
        storage: false,
        deprecated: false,
        subresources: [{ subresource: '', ...each }, ...each.subresources].map(subresourceOf),
      })),
    };
  });
}

/** By group, so that a fleet's clusters share the groups that they have in common. */
const resourcesOfGroup = memoizeByAll((...versions: ServedVersion[]) =>
  discoveredResources(versions),
);

const customResource = memoize((spec: CrdObject['spec']): ApiResource => {
  const { plural, kind, singular = kind.toLowerCase(), shortNames = [] } = spec.names;
  const clientConfig = spec.conversion?.webhook?.clientConfig;
  return {
    name: resourceName(plural, spec.group),
    group: spec.group,
    plural,
    singular,
    kind,
    shortNames,
    namespaced: spec.scope === 'Namespaced',
    origin: 'custom',
    versions: spec.versions.map(({ name, served, storage, deprecated = false, subresources }) => ({
      name,
      served,
      storage,
      deprecated,
      subresources: [
        { name: '', kind, operations: WRITES },
        ...(subresources?.scale
          ? [{ name: 'scale', kind: 'Scale', operations: ['UPDATE'] as const }]
          : []),
        ...(subresources?.status
          ? [{ name: 'status', kind, operations: ['UPDATE'] as const }]
          : []),
      ],
    })),
    conversion: clientConfig && backendOf(clientConfig),
  };
});

const asAggregated = memoize((api: ApiResource): ApiResource => ({ ...api, origin: 'aggregated' }));

/**
 * A CRD whose names clash with another's is stored, but never served. Every new CRD is `Installing`
 * for a moment, and must not vanish for that long.
 */
function isEstablished({ status }: CrdObject): boolean {
  return !status?.conditions?.some(
    (each) =>
      each.type === 'Established' && each.status === 'False' && each.reason !== 'Installing',
  );
}

const inOrder = (resources: readonly ApiResource[]): ApiResource[] =>
  sortBy(resources, ({ group, plural }) => `${group} ${plural}`);

function listResources(
  discovery: readonly ServedVersion[],
  crds: readonly CrdObject[],
): ApiResource[] {
  const custom = crds.filter(isEstablished).map(({ spec }) => customResource(spec));
  const customNames = new Set(custom.map(({ name }) => name));
  const customGroups = new Set(custom.map(({ group }) => group));
  const others = [...groupBy(discovery, ({ group }) => group)]
    // In a group of CRDs, any other resource is one that was deleted a moment ago.
    .filter(([group]) => BUILT_IN_GROUPS.has(group) || !customGroups.has(group))
    .flatMap(([, versions]) => resourcesOfGroup(...versions))
    .filter(({ name }) => !customNames.has(name))
    .map((api) => (api.origin === 'built-in' ? api : asAggregated(api)));
  return inOrder([...others, ...custom]);
}

/** The resources that would be served if their CRDs were established. */
export function unservedResources(crds: readonly CrdObject[]): ApiResource[] {
  return crds.filter((crd) => !isEstablished(crd)).map(({ spec }) => customResource(spec));
}

const keepResources = resultKeeper<ApiResource[]>();
/** Dropped once the CRDs are read, or each cluster would keep what was matched while it loaded. */
const whileUnknown = new WeakMap<readonly ServedVersion[], ApiResource[]>();

/** Every resource that the cluster has. Pass no `crds` while they are unknown. */
export function resourcesOf(
  discovery: readonly ServedVersion[],
  crds: readonly CrdObject[] | undefined,
): ApiResource[] {
  if (!crds) {
    const resources = whileUnknown.get(discovery) ?? inOrder(discoveredResources(discovery));
    whileUnknown.set(discovery, resources);
    return resources;
  }
  whileUnknown.delete(discovery);
  const list = (): ApiResource[] => listResources(discovery, crds);
  return crds[0] ? keepResources(crds[0], [discovery, ...crds], list) : list();
}

export function staleGroups(discovery: readonly ServedVersion[]): string[] {
  return unique(discovery.filter(({ stale }) => stale).map(({ group }) => group));
}
