import { memoizeByText } from '@/lib/base/memoize';
import { Budget, MAX_COST, TooCostly } from './cost';
import { Halt } from './halt';
import { interpret } from './interpret';
import type { Open } from './knowledge';
import { truthOf } from './logic';
import { parseExpression, type Node } from './syntax';

const MAX_LENGTH = 20_000;
const MAX_CACHED = 5000;

export type Truth =
  { readonly is: 'true' | 'false' } | { readonly is: 'error' | 'unknown'; readonly why: string };

export interface Limits {
  readonly maxCost?: number;
  /** The 34 of Kubernetes 1.34. Without one, every library is there. */
  readonly minorVersion?: () => number;
}

const parseOnce = memoizeByText(MAX_CACHED, (expression): Node | Halt => {
  if (expression.length > MAX_LENGTH) return new Halt('unknown', 'it is too long to evaluate');
  try {
    return parseExpression(expression);
  } catch {
    return new Halt('unknown', 'it uses syntax that Hookscope cannot evaluate');
  }
});

/** Evaluates a boolean CEL expression on what is known, and never guesses at the rest. */
export function evaluate(
  expression: string,
  variables: Open,
  { maxCost = MAX_COST, minorVersion = () => Infinity }: Limits = {},
): Truth {
  const node = parseOnce(expression);
  if (node instanceof Halt) return { ...node };
  const scope = { variables, locals: new Map(), budget: new Budget(maxCost), minorVersion };
  try {
    return { is: truthOf(interpret(node, scope)) ? 'true' : 'false' };
  } catch (thrown) {
    if (thrown instanceof Halt) return { ...thrown };
    // A RangeError is a stack that overflowed on a deeply nested value.
    if (thrown instanceof TooCostly || thrown instanceof RangeError) {
      return { is: 'unknown', why: 'it is too costly to evaluate' };
    }
    throw thrown;
  }
}
