import { isDeepStrictEqual } from 'node:util';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { ApiResource, Snapshot } from '@/lib/model/snapshot/snapshot';

/** The versions that objects may be stored in: the storage version, and those that once were. */
export function storedVersionsOf(snapshot: Snapshot, api: ApiResource): string[] {
  const recorded = lookup(snapshot).crds.get(api.name)?.status?.storedVersions ?? [];
  return [...recorded, ...api.versions.filter(({ storage }) => storage).map(({ name }) => name)];
}

/** The served versions that need the conversion webhook to read at least some stored objects. */
export function versionsNeedingConversion(snapshot: Snapshot, api: ApiResource): string[] {
  const stored = storedVersionsOf(snapshot, api);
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
