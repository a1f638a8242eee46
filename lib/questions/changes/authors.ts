// Who made a change, as far as `managedFields` shows it. Null where it does not.
import {
  fieldManagersOf,
  writersOf,
  type FieldManager,
} from '@/lib/analysis/ownership/field-managers';
import { sortBy } from '@/lib/base/collections';
import type { Configuration } from '@/lib/model/snapshot/snapshot';
import type { FieldChange } from './entry';

/** Each part of these has its own manager, who keeps it when someone else changes another part. */
const SHARED_FIELDS = ['clientConfig.service', 'matchConditions', 'metadata.ownerReferences'];

function oldestFirst(managers: readonly FieldManager[]): FieldManager[] {
  return sortBy(managers, ({ time = '' }) => time);
}

/** An injector may have written its part by the time that the new object is seen. */
export function creatorOf(configuration: Configuration): string | null {
  const namers = writersOf(configuration, { field: 'name' });
  return oldestFirst(namers.length > 0 ? namers : fieldManagersOf(configuration))[0]?.name ?? null;
}

/** Whoever changes a field becomes its manager. One who only removes a field leaves no trace on it. */
export function authorOf(
  change: FieldChange,
  before: Configuration,
  after: Configuration,
): string | null {
  if (change.to === undefined) return null;
  const wasIdle = ({ name, time }: FieldManager): boolean =>
    writersOf(before, change).some((earlier) => earlier.name === name && earlier.time === time);
  const writers = writersOf(after, change).filter(
    (writer) => !(SHARED_FIELDS.includes(change.field) && wasIdle(writer)),
  );
  return oldestFirst(writers).at(-1)?.name ?? null;
}
