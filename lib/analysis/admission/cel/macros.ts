// The calls that bind variables: comprehensions of one and two variables, and those on optionals.
import { dependsOn } from './access';
import { doubt, fail, noOverload } from './halt';
import { ABSENT, open, Open } from './knowledge';
import { sortedBy } from './libraries/lists';
import { requireVersion } from './libraries/overload';
import { junction, truthOf } from './logic';
import type { Interpreter, Scope } from './scope';
import type { Call, Node } from './syntax';
import { fromJson, isDictionary, isList, keyOf, Optional, type Key, type Value } from './values';

const TURN_COST = 4;

interface Turn {
  /** The index or the key. */
  readonly position: Value;
  readonly item: Value;
  /** What a macro of one variable binds: the item of a list, but the key of a map. */
  readonly subject: Value;
}

/** A macro as it is called. */
interface Loop {
  readonly range: Value;
  readonly source: Node;
  /** The turns that pass its filter, if it has one. */
  turns(): Turn[];
  body(turn: Turn): Value;
}

const ofItem = (item: Value, position: Value): Turn => ({ position, item, subject: item });
const ofEntry = (key: Key, item: Value): Turn => ({ position: key, item, subject: key });

function knownTurns(range: Value): Turn[] {
  if (isList(range)) return range.map((item, index) => ofItem(item, BigInt(index)));
  if (isDictionary(range)) return [...range].map(([key, item]) => ofEntry(key, item));
  if (!(range instanceof Open)) return noOverload();
  return [
    ...range.items.map((item) => ofItem(fromJson(item), open())),
    ...Object.entries(range.fields)
      .filter(([, field]) => field !== undefined && field !== ABSENT)
      .map(([key, field]) => ofEntry(key, fromJson(field))),
  ];
}

/** One known turn can decide it, even if there may be others. */
function quantifier(decisive: boolean): (loop: Loop) => Value {
  return ({ range, source, body }) => {
    const others = range instanceof Open ? [undefined] : [];
    return junction(decisive, [...others, ...knownTurns(range)], (turn) =>
      turn ? body(turn) : dependsOn(source),
    );
  };
}

function passing({ turns, body }: Loop): Turn[] {
  return turns().filter((turn) => truthOf(body(turn)));
}

function mapOf(entries: readonly (readonly [Value, Value])[]): Value {
  const map = new Map(entries.map(([key, item]) => [keyOf(key) ?? noOverload(), item]));
  return map.size === entries.length ? map : fail('insert failed: a key already exists');
}

function entriesOf(value: Value): [Key, Value][] {
  if (value instanceof Open) return doubt('it depends on a map that is not known');
  return isDictionary(value) ? [...value] : noOverload();
}

function onOptional(wrap: (result: Value) => Value): (loop: Loop) => Value {
  return ({ range, body }) => {
    if (!(range instanceof Optional)) return noOverload();
    return range.value === undefined ? range : wrap(body(ofItem(range.value, null)));
  };
}

interface Macro {
  /** How many variables it binds. Without this, all arguments but the last are variables. */
  readonly variables?: number;
  readonly since?: number;
  run(loop: Loop): Value;
}

const TWO_VARIABLES_SINCE = 32;

const existsOne: Macro = { run: (loop) => passing(loop).length === 1 };
const toList = ({ turns, body }: Loop): Value => turns().map(body);

const MACROS = new Map<string, Macro>(
  Object.entries({
    all: { run: quantifier(false) },
    exists: { run: quantifier(true) },
    exists_one: existsOne,
    existsOne,
    filter: { variables: 1, run: (loop) => passing(loop).map(({ subject }) => subject) },
    map: { variables: 1, run: toList },
    transformList: { variables: 2, run: toList },
    transformMap: {
      variables: 2,
      run: ({ turns, body }) => mapOf(turns().map((turn) => [turn.position, body(turn)])),
    },
    transformMapEntry: {
      variables: 2,
      run: ({ turns, body }) => mapOf(turns().flatMap((turn) => entriesOf(body(turn)))),
    },
    sortBy: {
      variables: 1,
      since: 34,
      run: ({ range, turns, body }) => {
        const keys = turns().map(body);
        return isList(range) ? sortedBy(range, keys) : noOverload();
      },
    },
    optMap: { variables: 1, run: onOptional((result) => new Optional(result)) },
    optFlatMap: { variables: 1, run: onOptional((result) => result) },
  } satisfies Record<string, Macro>),
);

/** Undefined if the call is not of a macro. */
export function interpretMacro(
  { name, target, args }: Call,
  scope: Scope,
  interpret: Interpreter,
): Value | undefined {
  const macro = MACROS.get(name);
  const body = args.at(-1);
  if (!macro || !target || !body) return undefined;
  const count = macro.variables ?? args.length - 1;
  const [first, second] = args.slice(0, count).map((arg) => (arg.kind === 'name' ? arg.name : ''));
  const [filter] = args.slice(count, -1);
  if (!first || second === '') return undefined;

  const range = interpret(target, scope);
  requireVersion(name, second ? TWO_VARIABLES_SINCE : macro.since, scope);
  const size = isList(range) ? range.length : Number(isDictionary(range) && range.size);
  scope.budget.spend(name === 'sortBy' ? size ** 2 : size);

  const locals = new Map(scope.locals);
  const inner = { ...scope, locals };
  function inTurn(node: Node, { position, item, subject }: Turn): Value {
    scope.budget.spend(TURN_COST);
    locals.set(first as string, second ? position : subject);
    if (second) locals.set(second, item);
    return interpret(node, inner);
  }
  return macro.run({
    range,
    source: target,
    turns: () =>
      range instanceof Open
        ? dependsOn(target)
        : knownTurns(range).filter((turn) => !filter || truthOf(inTurn(filter, turn))),
    body: (turn) => inTurn(body, turn),
  });
}
