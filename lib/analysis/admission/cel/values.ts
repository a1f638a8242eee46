import { celType, isCelUint, type CelUint, type CelValue } from '@bufbuild/cel';
import { memoize } from '@/lib/base/memoize';
import { doubt, noOverload } from './halt';
import { open, Open } from './knowledge';

/** A timestamp or a duration. */
export type Time = Extract<CelValue, { readonly message: unknown }>;
export type Scalar = null | boolean | bigint | number | string | Uint8Array | CelUint | Time;
export type List = readonly Value[];
export type Key = string | bigint | boolean;
export type Dictionary = ReadonlyMap<Key, Value>;
export type Value = Scalar | List | Dictionary | Optional | Opaque | Open;

export class Optional {
  constructor(readonly value?: Value) {}
}

/** A value of a library's own type, such as a quantity. Equal values have the same `identity`. */
export abstract class Opaque {
  abstract readonly type: string;
  abstract readonly identity: string;

  equals(other: this): boolean {
    return this.identity === other.identity;
  }
}

export class Type extends Opaque {
  readonly type = 'type';

  constructor(readonly identity: string) {
    super();
  }
}

export function isList(value: Value): value is List {
  return Array.isArray(value);
}

export function isDictionary(value: Value): value is Dictionary {
  return value instanceof Map;
}

export function isScalar(value: Value): value is Scalar {
  if (typeof value !== 'object') return true;
  return ![Array, Map, Optional, Opaque, Open].some((kind) => value instanceof kind);
}

export function doubtOpen(): never {
  return doubt('it depends on a value that is not known');
}

export function typeOf(value: Value): string {
  if (isScalar(value)) return celType(value).name;
  if (value instanceof Open) return doubtOpen();
  if (value instanceof Opaque) return value.type;
  if (value instanceof Optional) return 'optional_type';
  return isList(value) ? 'list' : 'map';
}

const containerFromJson = memoize((json: object): Value => {
  if (Array.isArray(json)) return json.map(fromJson);
  const present = Object.entries(json).filter(([, field]) => field !== undefined);
  return new Map(present.map(([name, field]) => [name, fromJson(field)]));
});

export function fromJson(json: unknown): Value {
  // Kubernetes decodes whole JSON numbers as 64-bit integers, of which JavaScript keeps 53 bits.
  if (typeof json === 'number' && Number.isInteger(json) && Math.abs(json) <= 2 ** 63) {
    return Number.isSafeInteger(json) ? BigInt(json) : open();
  }
  if (typeof json !== 'object' || json === null || json instanceof Open) return json as Value;
  return containerFromJson(json);
}

export function numberOf(value: Value): bigint | number | undefined {
  if (isCelUint(value)) return value.value;
  return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
}

/** Equal numbers are one key, whatever their type. Undefined for what no map holds. */
export function keyOf(value: Value): Key | undefined {
  if (value instanceof Open) return doubtOpen();
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  const number = numberOf(value);
  if (typeof number !== 'number') return number;
  return Number.isInteger(number) ? BigInt(number) : undefined;
}

export function nanosecondsOf({ message }: Time): bigint {
  const { seconds, nanos } = message as unknown as { seconds: bigint; nanos: number };
  return seconds * 1_000_000_000n + BigInt(nanos);
}

export function order<T>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}

/** Negative, zero or positive. Undefined if the two cannot be ordered. */
export function compare(a: Value, b: Value): number | undefined {
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x !== undefined && y !== undefined) {
    if (Number.isNaN(x) || Number.isNaN(y)) return undefined;
    return typeof x === typeof y ? order(x, y) : order(Number(x), Number(y));
  }
  if (typeOf(a) !== typeOf(b) || !isScalar(a) || a === null) return undefined;
  if (typeof a === 'boolean') return order(a, b);
  // CEL orders text by its UTF-8 bytes, where JavaScript uses UTF-16 units.
  if (typeof a === 'string' || a instanceof Uint8Array) {
    return Buffer.compare(Buffer.from(a), Buffer.from(b as typeof a));
  }
  return order(nanosecondsOf(a as Time), nanosecondsOf(b as Time));
}

export function equals(a: Value, b: Value): boolean {
  if (a === null || b === null || (typeof a === 'string' && typeof b === 'string')) return a === b;
  if (a instanceof Open || b instanceof Open) return doubtOpen();
  if (isList(a)) {
    return isList(b) && a.length === b.length && a.every((item, at) => holds(item, b[at]));
  }
  if (isDictionary(a)) {
    return (
      isDictionary(b) && a.size === b.size && [...a].every(([key, item]) => holds(item, b.get(key)))
    );
  }
  if (a instanceof Optional) return b instanceof Optional && holds(a.value, b.value);
  if (a instanceof Opaque) {
    if (b instanceof Opaque && a.type === b.type) return a.equals(b);
    return a instanceof Type ? false : noOverload();
  }
  return compare(a, b) === 0;
}

function holds(a: Value | undefined, b: Value | undefined): boolean {
  return a === undefined || b === undefined ? a === b : equals(a, b);
}
