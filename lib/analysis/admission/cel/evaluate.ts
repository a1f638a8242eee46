import { parse } from '@bufbuild/cel';
import { memoizeByText } from '@/lib/base/memoize';
import type { Open } from './knowledge';
import type { Expr } from './syntax';
import { compileTerm, unknown, type Evaluator, type Truth } from './term';

const MAX_LENGTH = 4096;
const MAX_CACHED = 5000;

/** In CEL one false decides `&&`, and one true decides `||`, whatever the other side is. */
function junction(decisive: 'true' | 'false', operands: readonly Evaluator[]): Evaluator {
  return (known) => {
    const results = operands.map((operand) => operand(known));
    const first = (is: Truth['is']): Truth | undefined =>
      results.find((result) => result.is === is);
    return (
      first(decisive) ??
      first('unknown') ??
      first('error') ?? { is: decisive === 'true' ? 'false' : 'true' }
    );
  };
}

function negation(operand: Evaluator): Evaluator {
  return (known) => {
    const result = operand(known);
    return 'why' in result ? result : { is: result.is === 'true' ? 'false' : 'true' };
  };
}

function choice(condition: Evaluator, then: Evaluator, otherwise: Evaluator): Evaluator {
  return (known) => {
    const result = condition(known);
    if ('why' in result) return result;
    return result.is === 'true' ? then(known) : otherwise(known);
  };
}

/** The logical operators are done here, because the library knows no third value. */
function compileLogic(expr: Expr): Evaluator {
  const call = expr.exprKind.case === 'callExpr' ? expr.exprKind.value : undefined;
  const operands = (): Evaluator[] => (call?.args ?? []).map(compileLogic);
  switch (call?.function) {
    case '_&&_':
      return junction('false', operands());
    case '_||_':
      return junction('true', operands());
    case '!_':
      return negation(...(operands() as [Evaluator]));
    case '_?_:_':
      return choice(...(operands() as [Evaluator, Evaluator, Evaluator]));
    default:
      return compileTerm(expr);
  }
}

function compile(expression: string): Evaluator {
  if (expression.length > MAX_LENGTH) return () => unknown('it is too long to evaluate');
  try {
    return compileLogic(parse(expression).expr);
  } catch {
    return () => unknown('it uses syntax that Hookscope cannot evaluate');
  }
}

const compileOnce = memoizeByText(MAX_CACHED, compile);

/** Evaluates a boolean CEL expression on what is known, and never guesses at the rest. */
export function evaluate(expression: string, known: Open): Truth {
  return compileOnce(expression)(known);
}
