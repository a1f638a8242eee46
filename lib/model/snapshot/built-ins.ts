import { groupBy, uniqueBy } from '@/lib/base/collections';
import { memoizeByText } from '@/lib/base/memoize';
import { apiVersionOf } from '@/lib/model/inputs/kubernetes';
import builtInTable from './built-ins.json';
import type { ServedResource, ServedSubresource, ServedVersion } from './discovery';
import { LIFETIMES, NEWEST_RELEASE, type Lifetime } from './releases';

/** Kubernetes 1.34, generated from a real API server by `scripts/generate-built-ins.ts`. */
export const BUILT_INS: readonly ServedVersion[] = builtInTable;

/** One resource or subresource of one version, so that each can come and go alone. */
interface Row {
  readonly group: string;
  readonly version: string;
  readonly resource: ServedResource;
  readonly subresource?: ServedSubresource;
}

function nameOf({ resource, subresource }: Row): string {
  return subresource ? `${resource.resource}/${subresource.subresource}` : resource.resource;
}

function rowsOf(discovery: readonly ServedVersion[]): Row[] {
  return discovery.flatMap(({ group, version, resources }) =>
    resources.flatMap((resource) =>
      [undefined, ...resource.subresources].map((subresource) => ({
        group,
        version,
        resource,
        subresource,
      })),
    ),
  );
}

function discoveryOf(rows: readonly Row[]): ServedVersion[] {
  const distinct = uniqueBy(rows, (row) => `${apiVersionOf(row)} ${nameOf(row)}`);
  return [...groupBy(distinct, apiVersionOf).values()].map((inVersion) => ({
    group: inVersion[0].group,
    version: inVersion[0].version,
    resources: [...groupBy(inVersion, ({ resource }) => resource.resource).values()].map(
      (parts) => ({
        ...parts[0].resource,
        subresources: parts.flatMap(({ subresource }) => subresource ?? []),
      }),
    ),
  }));
}

function stable(
  group: string,
  resource: string,
  kind: string,
  { namespaced = false, hasStatus = false } = {},
): ServedVersion {
  const verbs = ['create', 'delete', 'patch', 'update'];
  const subresources = hasStatus
    ? [{ subresource: 'status', kind, verbs: ['patch', 'update'] }]
    : [];
  const singular = kind.toLowerCase();
  return {
    group,
    version: 'v1',
    resources: [{ resource, kind, singular, shortNames: [], namespaced, verbs, subresources }],
  };
}

/** What later releases add to the generated table, from the source of client-go. */
const LATER = [
  stable('admissionregistration.k8s.io', 'mutatingadmissionpolicies', 'MutatingAdmissionPolicy'),
  stable(
    'admissionregistration.k8s.io',
    'mutatingadmissionpolicybindings',
    'MutatingAdmissionPolicyBinding',
  ),
  stable('certificates.k8s.io', 'clustertrustbundles', 'ClusterTrustBundle'),
  stable('certificates.k8s.io', 'podcertificaterequests', 'PodCertificateRequest', {
    namespaced: true,
    hasStatus: true,
  }),
  stable('resource.k8s.io', 'devicetaintrules', 'DeviceTaintRule', { hasStatus: true }),
  stable('storage.k8s.io', 'csinodes', 'CSINode', { hasStatus: true }),
  stable('storagemigration.k8s.io', 'storageversionmigrations', 'StorageVersionMigration', {
    hasStatus: true,
  }),
];

/** What the newest known release serves by default. */
const NEWEST_BUILT_INS: readonly ServedVersion[] = discoveryOf(rowsOf([...BUILT_INS, ...LATER]));

export const BUILT_IN_GROUPS: ReadonlySet<string> = new Set(
  [...NEWEST_BUILT_INS, ...LIFETIMES].map(({ group }) => group),
);

function lifetimeOf(row: Row): Pick<Lifetime, 'since' | 'removed'> {
  const inVersion = LIFETIMES.filter(
    ({ group, version }) => group === row.group && version === row.version,
  );
  const named = (wanted: string): Lifetime | undefined =>
    inVersion.find(({ name }) => name === wanted);
  return named(nameOf(row)) ?? named(row.resource.resource) ?? { since: 0, removed: Infinity };
}

/** What a cluster that serves `discovery` under one release would serve under another. */
export function discoveryUnder(
  discovery: readonly ServedVersion[],
  from: number,
  to: number,
): ServedVersion[] {
  const arriving = rowsOf(NEWEST_BUILT_INS).filter((row) => lifetimeOf(row).since > from);
  const rows = [...rowsOf(discovery.filter(({ stale }) => !stale)), ...arriving].filter((row) => {
    const { since, removed } = lifetimeOf(row);
    // A feature gate can serve an API before its time, and an upgrade does not take that away.
    const isEarly = since > to && to >= from && !arriving.includes(row);
    return (since <= to || isEarly) && to < removed;
  });
  return [...discoveryOf(rows), ...discovery.filter(({ stale }) => stale)];
}

const builtInsByRelease = memoizeByText(16, (release) =>
  discoveryUnder(NEWEST_BUILT_INS, NEWEST_RELEASE, Number(release)),
);

/** What a release serves by default. Files, which name none, are judged by the newest. */
export function builtInsOf(release = NEWEST_RELEASE): readonly ServedVersion[] {
  return builtInsByRelease(String(release));
}
