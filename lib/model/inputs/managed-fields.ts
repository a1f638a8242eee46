// Cuts `managedFields` down to who wrote the fields that the timeline follows.
import { memoizeByText } from '@/lib/base/memoize';
import type { FieldSet, ManagedFieldsEntry, ObjectMeta } from './kubernetes';
import { identityOf, unlessEmpty } from './trimming';

/** Such as `['spec', 'ports']`. */
export type FieldPath = readonly string[];

/** Whether the entry's manager owns the field, or a part of it. */
export function manages({ fieldsV1 }: ManagedFieldsEntry, path: FieldPath): boolean {
  return path.reduce((set, field) => set?.[`f:${field}`], fieldsV1) !== undefined;
}

/** Thousands of objects have the same few sets, so they share them. */
const fieldSetOf = memoizeByText(1000, (paths: string): FieldSet => {
  const root: Record<string, FieldSet> = {};
  for (const path of JSON.parse(paths) as FieldPath[]) {
    path.reduce((set, field) => (set[`f:${field}`] ??= {}), root);
  }
  return root;
});

/** An object's identity, and the manager and time of each entry that owns one of these fields. */
export function withManagersOf(metadata: ObjectMeta, paths: readonly FieldPath[]): ObjectMeta {
  const entries = metadata.managedFields?.flatMap((entry): ManagedFieldsEntry | [] => {
    const { manager, time, fieldsV1 } = entry;
    if (!fieldsV1) return { manager, time };
    const owned = paths.filter((path) => manages(entry, path));
    return owned.length > 0 ? { manager, time, fieldsV1: fieldSetOf(JSON.stringify(owned)) } : [];
  });
  return Object.assign(identityOf(metadata), { managedFields: unlessEmpty(entries) });
}

export function inSpec(...fields: string[]): FieldPath[] {
  return fields.map((field) => ['spec', field]);
}
