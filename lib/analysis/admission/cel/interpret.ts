// CEL with a third value. No library has unknown values, a cost limit and Kubernetes' functions, so
// only parsing and the arithmetic of scalars are left to one.
import { dependsOn, find, interpretAccess } from './access';
import { weightOf } from './cost';
import { zeroOf } from './empty-sum';
import { noOverload } from './halt';
import { Open } from './knowledge';
import { callFunction, isFunction } from './libraries/all';
import { junction, truthOf } from './logic';
import { interpretMacro } from './macros';
import type { Scope } from './scope';
import { describe, type Call, type Node, type Part } from './syntax';
import {
  equals,
  fromJson,
  isDictionary,
  isList,
  keyOf,
  Optional,
  Type,
  type Key,
  type Value,
} from './values';

const LIST_COST = 10;
const MAP_COST = 30;

const TYPE_NAME =
  /^(bool|bytes|double|int|list|map|null_type|optional_type|string|type|uint|net\.(IP|CIDR)|google\.protobuf\.(Duration|Timestamp))$/;

/** For an operand that must be known in full. */
function known(node: Node, scope: Scope): Value {
  const value = interpret(node, scope);
  return value instanceof Open ? dependsOn(node) : value;
}

function optionalOf(node: Node, scope: Scope): Optional {
  const value = known(node, scope);
  return value instanceof Optional ? value : noOverload();
}

/** An optional item of a literal is left out if it has no value. */
function itemOf({ node, isOptional }: Part, scope: Scope): Value | undefined {
  return isOptional ? optionalOf(node, scope).value : interpret(node, scope);
}

/** Whatever is open is at least known not to be null. */
function areEqual(left: Node, right: Node, scope: Scope): boolean {
  const [a, b] = [interpret(left, scope), interpret(right, scope)];
  if (a instanceof Open && b !== null) return dependsOn(left);
  if (b instanceof Open && a !== null) return dependsOn(right);
  scope.budget.spend(Math.min(weightOf(a), weightOf(b)));
  return equals(a, b);
}

function isIn(left: Node, right: Node, scope: Scope): boolean {
  // The API server's optimiser drops the left side, and any error with it.
  if (right.kind === 'list' && right.items.length === 0) return false;
  const [wanted, container] = [known(left, scope), interpret(right, scope)];
  const isAmong = (items: readonly Value[]): boolean => {
    scope.budget.spend(items.length * weightOf(wanted));
    return junction(true, items, (item) => equals(wanted, item));
  };
  if (isList(container)) return isAmong(container);
  if (container instanceof Open && isAmong(container.items.map(fromJson))) return true;
  if (!(container instanceof Open) && !isDictionary(container)) return noOverload();
  return find(container, wanted, right) !== undefined;
}

/** The calls that do without the value of an operand, or need more than its value. */
function interpretOperator({ name, target, args }: Call, scope: Scope): Value | undefined {
  const [first, second, third] = args as [Node, Node, Node];
  switch (name) {
    case '_&&_':
    case '_||_':
      return junction(name === '_||_', args, (operand) => known(operand, scope));
    case '_?_:_':
      return interpret(truthOf(known(first, scope)) ? second : third, scope);
    case '_==_':
      return areEqual(first, second, scope);
    case '_!=_':
      return !areEqual(first, second, scope);
    case '@in':
      return isIn(first, second, scope);
    case 'sum': {
      if (!target) return undefined;
      const list = known(target, scope);
      const isEmpty = isList(list) && list.length === 0;
      return isEmpty ? (zeroOf(target) ?? 0n) : callFunction('.sum', [list], scope);
    }
    case 'or':
    case 'orValue': {
      if (!target || args.length !== 1) return undefined;
      const optional = optionalOf(target, scope);
      if (optional.value === undefined) return interpret(first, scope);
      return name === 'or' ? optional : optional.value;
    }
  }
}

function interpretCall(call: Call, scope: Scope): Value {
  const operated = interpretOperator(call, scope);
  if (operated !== undefined) return operated;
  const expanded = interpretMacro(call, scope, interpret);
  if (expanded !== undefined) return expanded;

  const { name, target, args } = call;
  const valuesOf = (nodes: readonly Node[]): Value[] => nodes.map((node) => known(node, scope));
  if (!target) return callFunction(name, valuesOf(args), scope);
  const qualified = target.kind === 'name' && `${target.name}.${name}`;
  return qualified && isFunction(qualified)
    ? callFunction(qualified, valuesOf(args), scope)
    : callFunction(`.${name}`, valuesOf([target, ...args]), scope);
}

/** Throws a Halt if the node has no value. */
export function interpret(node: Node, scope: Scope): Value {
  scope.budget.spend(1);
  switch (node.kind) {
    case 'constant':
      return node.value;
    case 'name':
      if (scope.locals.has(node.name)) return scope.locals.get(node.name) as Value;
      if (TYPE_NAME.test(node.name)) return new Type(node.name);
      return find(scope.variables, node.name, node) ?? null;
    case 'access': {
      const isQualified = node.operand.kind === 'name' && /^(net|google)$/.test(node.operand.name);
      if (isQualified && TYPE_NAME.test(describe(node))) return new Type(describe(node));
      return interpretAccess(node, scope, interpret);
    }
    case 'call':
      return interpretCall(node, scope);
    case 'list':
      scope.budget.spend(LIST_COST);
      return node.items.map((item) => itemOf(item, scope)).filter((item) => item !== undefined);
    case 'map': {
      scope.budget.spend(MAP_COST);
      const map = new Map<Key, Value>();
      for (const { key, value } of node.entries) {
        const name = keyOf(known(key.node, scope)) ?? noOverload();
        const item = itemOf({ node: value, isOptional: key.isOptional }, scope);
        if (item === undefined) map.delete(name);
        else map.set(name, item);
      }
      return map;
    }
  }
}
