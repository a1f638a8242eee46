// Mirrors k8s.io/apiserver: cel/library/lists.go, and cel-go: ext/{lists,sets}.go.
import { weightOf } from '@/lib/analysis/admission/cel/cost';
import { fail, noOverload } from '@/lib/analysis/admission/cel/halt';
import { Open } from '@/lib/analysis/admission/cel/knowledge';
import {
  compare,
  doubtOpen,
  equals,
  isList,
  typeOf,
  type List,
  type Value,
} from '@/lib/analysis/admission/cel/values';
import { ANY, INT, LIST, overload, since, type Overload } from './overload';
import { callStandard } from './standard';

const SUMMABLE = ['int', 'uint', 'double', 'google.protobuf.Duration'];
const ORDERED = [...SUMMABLE, 'bool', 'bytes', 'string', 'google.protobuf.Timestamp'];

function requireAmong(types: readonly string[], list: List): List {
  return list.every((item) => types.includes(typeOf(item))) ? list : noOverload();
}

/** Items of types that cannot be compared count as being in order. */
function follows(a: Value, b: Value): boolean {
  return (compare(a, b) ?? 0) > 0;
}

function extreme(name: string, isBetter: (item: Value, best: Value) => boolean): Overload {
  return overload(`.${name}`, [LIST], (list) =>
    list.length === 0
      ? fail(`${name} called on empty list`)
      : requireAmong(ORDERED, list).reduce((best, item) => (isBetter(item, best) ? item : best)),
  );
}

/** The interpreter answers for an empty list. */
function sum(list: List): Value {
  return requireAmong(SUMMABLE, list).reduce((total, item) => callStandard('_+_', total, item));
}

export function sortedBy(list: List, keys: List): List {
  if (new Set(requireAmong(ORDERED, keys).map(typeOf)).size > 1) {
    return fail('list elements must have the same type');
  }
  return list
    .map((item, at) => ({ item, key: keys[at] ?? null }))
    .sort((a, b) => compare(a.key, b.key) ?? 0)
    .map(({ item }) => item);
}

function slice(list: List, start: bigint, end: bigint): List {
  const isWithin = start >= 0n && start <= end && end <= list.length;
  return isWithin ? list.slice(Number(start), Number(end)) : fail(`cannot slice(${start}, ${end})`);
}

function flatten(list: List, depth = 1n): List {
  if (depth < 0n) return fail('level must be non-negative');
  if (depth === 0n) return list;
  return list.flatMap((item) => {
    if (item instanceof Open) return doubtOpen();
    return isList(item) ? flatten(item, depth - 1n) : [item];
  });
}

const positionOf = (list: List, wanted: Value): number =>
  list.findIndex((item) => equals(item, wanted));
const has = (list: List, wanted: Value): boolean => positionOf(list, wanted) >= 0;
const hasAll = (list: List, wanted: List): boolean => wanted.every((item) => has(list, item));
const pairsCost = (a: List, b: List = a): number => a.length * weightOf(b);

export const LISTS: readonly Overload[] = [
  overload('.isSorted', [LIST], (list) =>
    requireAmong(ORDERED, list).every((item, at) => !follows(list[at - 1] ?? item, item)),
  ),
  overload('.sum', [LIST], sum),
  extreme('min', (item, best) => follows(best, item)),
  extreme('max', follows),
  overload('.indexOf', [LIST, ANY], (list, wanted) => BigInt(positionOf(list, wanted))),
  overload('.lastIndexOf', [LIST, ANY], (list, wanted) =>
    BigInt(list.findLastIndex((item) => equals(item, wanted))),
  ),
  ...since(34, [
    overload('.slice', [LIST, INT, INT], slice),
    overload('.flatten', [LIST], flatten),
    overload('.flatten', [LIST, INT], flatten),
    overload('.reverse', [LIST], (list) => list.toReversed()),
    overload('.sort', [LIST], (list) => sortedBy(list, list), pairsCost),
    overload(
      '.distinct',
      [LIST],
      (list) => list.filter((item, at) => !has(list.slice(0, at), item)),
      pairsCost,
    ),
    overload(
      'lists.range',
      [INT],
      (count) => Array.from({ length: Number(count) }, (_, index) => BigInt(index)),
      (count) => Math.max(0, Number(count)),
    ),
  ]),
  ...since(37, [
    overload('.includes', [ANY, ANY], (whole, part) => has(isList(whole) ? whole : [whole], part)),
  ]),
];

export const SETS: readonly Overload[] = [
  overload('sets.contains', [LIST, LIST], hasAll, pairsCost),
  overload('sets.equivalent', [LIST, LIST], (a, b) => hasAll(a, b) && hasAll(b, a), pairsCost),
  overload('sets.intersects', [LIST, LIST], (a, b) => a.some((item) => has(b, item)), pairsCost),
];
