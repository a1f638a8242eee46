import type { Budget } from './cost';
import type { Open } from './knowledge';
import type { Node } from './syntax';
import type { Value } from './values';

export interface Scope {
  readonly variables: Open;
  /** The variables of the macros around it. */
  readonly locals: ReadonlyMap<string, Value>;
  readonly budget: Budget;
  /** The 34 of Kubernetes 1.34. It is asked only where it matters. */
  readonly minorVersion: () => number;
}

export type Interpreter = (node: Node, scope: Scope) => Value;
