import { celMap, type CelInput } from '@bufbuild/cel';
import { own } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';

const OPEN = Symbol.for('hookscope.cel.open');

/** A field that is known not to be there. Reading it is an error, and `has` is false. */
export const ABSENT = Symbol.for('hookscope.cel.absent');

/** A value that exists, and of which only the listed fields are known. */
export interface Open {
  readonly [OPEN]: Readonly<Record<string, unknown>>;
}

/** Fields that are undefined or not listed are unknown. Any plain value in it is known in full. */
export function open(fields: Readonly<Record<string, unknown>> = {}): Open {
  return { [OPEN]: fields };
}

/** A list that has these items, and may have others around them. */
export function openList(items: readonly unknown[]): Open {
  return open();
}

function isWhole(value: unknown): boolean {
  return (
    typeof value !== 'object' ||
    value === null ||
    (!isOpen(value) && Object.values(value).every(isWhole))
  );
}

function isOpen(value: unknown): value is Open {
  return typeof value === 'object' && value !== null && OPEN in value;
}

/** A chain of field names that an expression reads. */
export interface Reference {
  readonly path: readonly string[];
  /** It asks only whether the value is there, as `has(x)` and `x == null` do. */
  readonly presenceOnly: boolean;
}

function fieldOf(value: object, name: string): unknown {
  return own((isOpen(value) ? value[OPEN] : value) as Record<string, unknown>, name);
}

/** Undefined if it is unknown. */
export function valueAt(value: unknown, [name, ...rest]: readonly string[]): unknown {
  if (name === undefined || value === undefined) return value;
  if (Array.isArray(value)) return undefined;
  if (typeof value !== 'object' || value === null) return ABSENT;
  const field = fieldOf(value, name);
  return field === undefined && !isOpen(value) ? ABSENT : valueAt(field, rest);
}

export function knows(root: Open, { path, presenceOnly }: Reference): boolean {
  const value = valueAt(root, path);
  return value !== undefined && (presenceOnly || isWhole(value));
}

const containerToCel = memoize((value: object): CelInput => {
  if (Array.isArray(value)) return value.map(toCel);
  const fields = Object.entries(isOpen(value) ? value[OPEN] : value);
  const present = fields.filter(([, field]) => field !== undefined && field !== ABSENT);
  const map = new Map(present.map(([name, field]) => [name, toCel(field)]));
  // The library's own `has` overlooks a key whose value is null.
  return Object.assign(celMap(map), { has: (name: string) => map.has(name) });
});

function toCel(value: unknown): CelInput {
  // Kubernetes decodes whole JSON numbers as integers, and CEL will not add an int to a double.
  if (typeof value === 'number' && Number.isSafeInteger(value)) return BigInt(value);
  return typeof value === 'object' && value !== null ? containerToCel(value) : (value as CelInput);
}

export const bindingsOf = memoize((root: Open) =>
  Object.fromEntries(toCel(root) as Map<string, CelInput>),
);

export interface Extent {
  /** The length of the longest list or map in a value. */
  readonly items: number;
  /** The length of its longest string. */
  readonly characters: number;
  /** Whether it has a character, such as an emoji, that JavaScript counts as two. */
  readonly hasSurrogates: boolean;
}

export const NO_EXTENT: Extent = { items: 0, characters: 0, hasSurrogates: false };

export function widest(a: Extent, b: Extent): Extent {
  return {
    items: Math.max(a.items, b.items),
    characters: Math.max(a.characters, b.characters),
    hasSurrogates: a.hasSurrogates || b.hasSurrogates,
  };
}

export function extentOf(value: unknown): Extent {
  if (typeof value === 'string') {
    return { items: 0, characters: value.length, hasSurrogates: /[\ud800-\udfff]/.test(value) };
  }
  return typeof value === 'object' && value !== null ? containerExtent(value) : NO_EXTENT;
}

const containerExtent = memoize((value: object): Extent => {
  const entries = Object.entries(isOpen(value) ? value[OPEN] : value);
  return entries
    .flat()
    .map(extentOf)
    .reduce(widest, { ...NO_EXTENT, items: entries.length });
});
