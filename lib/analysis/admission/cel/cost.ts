// Cost is counted roughly as the API server counts it, and paid before the work is done.
import { memoize } from '@/lib/base/memoize';
import { isDictionary, isList, Opaque, Optional, type Value } from './values';

/** The API server fails an expression at 1,000,000. Stopping well short leaves room to miscount. */
export const MAX_COST = 250_000;

export const CHARACTER_COST = 0.1;

/** Unlike an error, this is not outweighed by the other side of `||` or `&&`. */
export class TooCostly {}

export class Budget {
  constructor(private left: number) {}

  spend(cost: number): void {
    this.left -= cost;
    if (this.left < 0) throw new TooCostly();
  }
}

const containerWeight = memoize((container: Iterable<Value> & object): number =>
  [...container].reduce((sum: number, item) => sum + weightOf(item), 1),
);

/** The cost of reading all of a value. */
export function weightOf(value: Value): number {
  if (typeof value === 'string' || value instanceof Uint8Array) {
    return 1 + value.length * CHARACTER_COST;
  }
  if (value instanceof Optional) return weightOf(value.value ?? null);
  if (value instanceof Opaque) return weightOf(value.identity);
  return isList(value) || isDictionary(value) ? containerWeight(value) : 1;
}
