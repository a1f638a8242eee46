import type { parse } from '@bufbuild/cel';
import { extentOf, NO_EXTENT, widest, type Extent, type Reference } from './knowledge';

export type Expr = ReturnType<typeof parse>['expr'];

/** What an expression reads and calls, and the shape that decides its cost. */
export interface Survey {
  readonly references: Reference[];
  readonly functions: string[];
  nodes: number;
  loops: number;
  loopDepth: number;
  literals: Extent;
  /** How many times over a value could be repeated, by `+` or in a literal. */
  copies: number;
}

function constantOf({ exprKind }: Expr): { case?: string; value?: unknown } | undefined {
  return exprKind.case === 'constExpr' ? exprKind.value.constantKind : undefined;
}

/** `a.b['c']` as `[a, b, c]`. Undefined for anything but a chain of constant names. */
function pathOf({ exprKind }: Expr): string[] | undefined {
  const extend = (operand: Expr | undefined, field: unknown): string[] | undefined => {
    const path = operand && pathOf(operand);
    return path && typeof field === 'string' ? [...path, field] : undefined;
  };
  if (exprKind.case === 'identExpr') return [exprKind.value.name];
  if (exprKind.case === 'selectExpr') return extend(exprKind.value.operand, exprKind.value.field);
  if (exprKind.case !== 'callExpr' || exprKind.value.function !== '_[_]') return undefined;
  const [operand, index] = exprKind.value.args;
  return extend(operand, index && constantOf(index)?.value);
}

/** The variable in which a macro gathers its result. No expression can spell this name. */
const ACCUMULATOR = '@result';

/** Where in an expression a node stands. */
interface Position {
  /** The variables of the loops around it, outermost first, and how often each is repeated. */
  readonly loops: readonly { readonly variable: string; repeats: number }[];
  /** Its value goes into a larger one. */
  readonly isBuiltOn?: boolean;
  readonly isComparedToNull?: boolean;
}

export function survey(root: Expr): Survey {
  const found: Survey = {
    references: [],
    functions: [],
    nodes: 0,
    loops: 0,
    loopDepth: 0,
    literals: NO_EXTENT,
    copies: 1,
  };
  let concatenations = 0;

  function visitPath(path: string[], isPresenceTest: boolean, at: Position): void {
    const loop = at.loops.findLast(({ variable }) => variable === path[0]);
    if (loop) loop.repeats += Number(at.isBuiltOn === true);
    else if (path[0] !== ACCUMULATOR) {
      found.references.push({ path, presenceOnly: isPresenceTest || at.isComparedToNull === true });
    }
  }

  function visitCall(name: string, operands: readonly Expr[], at: Position): void {
    const isGathering = operands.some((operand) => pathOf(operand)?.[0] === ACCUMULATOR);
    const isConcatenation = name === '_+_' && !isGathering;
    const isComparedToNull =
      ['_==_', '_!=_'].includes(name) &&
      operands.some((operand) => constantOf(operand)?.case === 'nullValue');
    found.functions.push(name);
    concatenations += Number(isConcatenation);
    const isBuiltOn = at.isBuiltOn || isConcatenation;
    for (const operand of operands) visit(operand, { ...at, isBuiltOn, isComparedToNull });
  }

  function visitLiteral(parts: readonly (Expr | undefined)[], { loops }: Position): void {
    found.literals = widest(found.literals, { ...NO_EXTENT, items: parts.length });
    for (const part of parts) visit(part, { loops, isBuiltOn: true });
  }

  function visit(expr: Expr | undefined, at: Position): void {
    if (!expr) return;
    found.nodes += 1;
    const { case: kind, value } = expr.exprKind;
    const path = pathOf(expr);
    if (path) return visitPath(path, kind === 'selectExpr' && value.testOnly, at);

    const { loops, isBuiltOn } = at;
    switch (kind) {
      case 'constExpr':
        found.literals = widest(found.literals, extentOf(value.constantKind.value));
        return;
      case 'selectExpr':
        return visit(value.operand, { loops, isBuiltOn });
      case 'callExpr':
        return visitCall(
          value.function,
          [...(value.target ? [value.target] : []), ...value.args],
          at,
        );
      case 'listExpr':
        return visitLiteral(value.elements, at);
      case 'structExpr':
        return visitLiteral(
          value.entries.flatMap(({ keyKind, value }) =>
            keyKind.case === 'mapKey' ? [keyKind.value, value] : [value],
          ),
          at,
        );
      case 'comprehensionExpr': {
        const loop = { variable: value.iterVar, repeats: 0 };
        visit(value.iterRange, { loops, isBuiltOn });
        visit(value.loopStep, { loops: [...loops, loop], isBuiltOn });
        found.loops += 1;
        found.loopDepth = Math.max(found.loopDepth, loops.length + 1);
        found.copies *= Math.max(1, loop.repeats);
      }
    }
  }

  visit(root, { loops: [] });
  return { ...found, copies: found.copies * (concatenations + 1) };
}
