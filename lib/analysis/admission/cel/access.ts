// Mirrors cel-go: interpreter/attributes.go.
import { own } from '@/lib/base/collections';
import { doubt, fail } from './halt';
import { ABSENT, Open } from './knowledge';
import type { Interpreter, Scope } from './scope';
import { describe, type Access, type Node } from './syntax';
import { fromJson, isDictionary, isList, keyOf, Optional, type Value } from './values';

export function dependsOn(node: Node): never {
  return doubt(`it depends on ${describe(node)}`);
}

/** Undefined if it is not there. `source` is blamed if that is unknown. */
export function find(container: Value, index: Value, source: Node): Value | undefined {
  const key = keyOf(index);
  if (container instanceof Open) {
    const field = typeof key === 'string' ? own(container.fields, key) : undefined;
    if (field === undefined) return dependsOn(source);
    return field === ABSENT ? undefined : fromJson(field);
  }
  if (isList(container)) {
    return typeof key === 'bigint' ? container[Number(key)] : fail('a list index is not an int');
  }
  return isDictionary(container) && key !== undefined ? container.get(key) : undefined;
}

/** After one optional step, all that follow are optional. */
export function interpretAccess(node: Access, scope: Scope, interpret: Interpreter): Value {
  const { operand, steps, isTest } = node;
  const start = interpret(operand, scope);
  let isOptional = start instanceof Optional;
  let value = start instanceof Optional ? start.value : start;

  for (const step of steps) {
    if (value === undefined) break;
    isOptional ||= step.isOptional || (isTest && step === steps.at(-1));
    const index = interpret(step.node, scope);
    const problem: string = isList(value) ? 'index out of bounds' : 'no such key';
    value = find(value, index, node);
    if (value === undefined && !isOptional) fail(`${problem}: ${keyOf(index)}`);
  }
  if (isTest) return value !== undefined;
  return isOptional || value === undefined ? new Optional(value) : value;
}
