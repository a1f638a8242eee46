// What is known of a variable: plain JSON is known in full, except for any Open in it.
import { isRecord, own } from '@/lib/base/collections';

/** A field that is known not to be there. Reading it is an error, and `has` is false. */
export const ABSENT = Symbol.for('hookscope.cel.absent');

/** A value that exists, and of which only these fields or items are known. */
export class Open {
  constructor(
    readonly fields: Readonly<Record<string, unknown>>,
    readonly items: readonly unknown[] = [],
  ) {}
}

/** Fields that are undefined or not listed are unknown. */
export function open(fields: Readonly<Record<string, unknown>> = {}): Open {
  return new Open(fields);
}

/** A list that has these items, and may have others around them. */
export function openList(items: readonly unknown[]): Open {
  return new Open({}, items);
}

/** Undefined if it is unknown. */
export function valueAt(value: unknown, [name, ...rest]: readonly string[]): unknown {
  if (name === undefined || value === undefined) return value;
  if (value instanceof Open) return valueAt(own(value.fields, name), rest);
  return isRecord(value) && value[name] !== undefined ? valueAt(value[name], rest) : ABSENT;
}
