import { attempt, Halt, noOverload } from './halt';
import { Open } from './knowledge';
import { doubtOpen, type Value } from './values';

export function truthOf(value: Value): boolean {
  if (value instanceof Open) return doubtOpen();
  return typeof value === 'boolean' ? value : noOverload();
}

/** In CEL one false decides `&&` and `all`, and one true `||` and `exists`, whatever the others are. */
export function junction<T>(
  decisive: boolean,
  operands: Iterable<T>,
  valueOf: (operand: T) => Value,
): boolean {
  let halt: Halt | undefined;
  for (const operand of operands) {
    const result = attempt(() => truthOf(valueOf(operand)));
    if (result === decisive) return decisive;
    // What is unknown may yet be decisive, so it outweighs an error.
    if (result instanceof Halt && (!halt || (halt.is === 'error' && result.is === 'unknown'))) {
      halt = result;
    }
  }
  if (halt) throw halt;
  return !decisive;
}
