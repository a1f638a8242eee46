// Mirrors cel-go: cel/library.go. `or` and `orValue` are lazy, so the interpreter has them.
import { fail, noOverload } from '@/lib/analysis/admission/cel/halt';
import {
  isDictionary,
  isList,
  isScalar,
  nanosecondsOf,
  numberOf,
  Optional,
  typeOf,
  type List,
  type Time,
  type Value,
} from '@/lib/analysis/admission/cel/values';
import { ANY, free, instanceOf, LIST, overload, since, type Overload } from './overload';

const OPTIONAL = instanceOf(Optional);

/** Go's zero time is the start of the year 1. */
const ZERO_TIMES: Readonly<Record<string, bigint>> = {
  'google.protobuf.Duration': 0n,
  'google.protobuf.Timestamp': -62_135_596_800_000_000_000n,
};

function isZero(value: Value): boolean {
  if (isList(value) || value instanceof Uint8Array) return value.length === 0;
  if (isDictionary(value)) return value.size === 0;
  if (!isScalar(value)) return false;
  const zeroTime = ZERO_TIMES[typeOf(value)];
  if (zeroTime !== undefined) return nanosecondsOf(value as Time) === zeroTime;
  return !(numberOf(value) ?? value);
}

function unwrap(list: List): List {
  return list
    .map((item) => (OPTIONAL(item) ? item.value : noOverload()))
    .filter((value) => value !== undefined);
}

export const OPTIONALS: readonly Overload[] = [
  overload('optional.none', [], () => new Optional()),
  overload('optional.of', [ANY], (value) => new Optional(value), free),
  overload(
    'optional.ofNonZeroValue',
    [ANY],
    (value) => new Optional(isZero(value) ? undefined : value),
    free,
  ),
  overload('.hasValue', [OPTIONAL], ({ value }) => value !== undefined, free),
  overload(
    '.value',
    [OPTIONAL],
    ({ value }) => (value === undefined ? fail('optional.none() dereference') : value),
    free,
  ),
  ...since(33, [
    overload('.first', [LIST], (list) => new Optional(list[0]), free),
    overload('.last', [LIST], (list) => new Optional(list.at(-1)), free),
    overload('optional.unwrap', [LIST], unwrap),
    overload('.unwrapOpt', [LIST], unwrap),
  ]),
];
