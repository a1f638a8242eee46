import { isDeepStrictEqual } from 'node:util';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { ApiResource, Snapshot } from '@/lib/model/snapshot/snapshot';

/** The served versions that need the conversion webhook to read at least some stored objects. */
export function versionsNeedingConversion(snapshot: Snapshot, api: ApiResource): string[] {
  const recorded = lookup(snapshot).crds.get(api.name)?.status?.storedVersions ?? [];
  const stored = [
    ...recorded,
    ...api.versions.filter(({ storage }) => storage).map(({ name }) => name),
  ];
  return api.versions
    .filter(({ served, name }) => served && stored.some((each) => each !== name))
    .map(({ name }) => name);
}

/** Whether two versions of a CRD have the same fields, types, patterns and enums. */
export function schemasAgree(snapshot: Snapshot, api: ApiResource, a: string, b: string): boolean {
  const versions = lookup(snapshot).crds.get(api.name)?.spec.versions;
  const [first, second] = [a, b].map(
    (name) => versions?.find((each) => each.name === name)?.schema,
  );
  return isDeepStrictEqual(first, second);
}
