import { isCelError, plan } from '@bufbuild/cel';
import { isTooCostly } from './cost';
import { bindingsOf, extentOf, knows, valueAt, widest, type Open } from './knowledge';
import { ENVIRONMENT, isRealError, isSupported, mistakesSurrogates } from './library';
import { survey, type Expr } from './syntax';

export type Truth =
  { readonly is: 'true' | 'false' } | { readonly is: 'error' | 'unknown'; readonly why: string };

export type Evaluator = (known: Open) => Truth;

export function unknown(why: string): Truth {
  return { is: 'unknown', why };
}

/** A part of an expression with no logical operator on top. */
export function compileTerm(expr: Expr): Evaluator {
  const shape = survey(expr);
  const unsupported = shape.functions.find((name) => !isSupported(name));
  const countsPositions = shape.functions.some(mistakesSurrogates);
  const run = plan(ENVIRONMENT, expr);

  return (known) => {
    // The library answers `has(x.y)` with false for an unbound x, so this test must come first.
    const missing = shape.references.find((reference) => !knows(known, reference));
    if (missing) return unknown(`it depends on ${missing.path.join('.')}`);
    if (unsupported) return unknown(`Hookscope cannot evaluate ${unsupported}()`);
    const extent = shape.references
      .map(({ path }) => extentOf(valueAt(known, path)))
      .reduce(widest, shape.literals);
    if (isTooCostly(shape, extent)) return unknown('it is too costly to evaluate');
    if (countsPositions && extent.hasSurrogates) {
      return unknown('Hookscope cannot evaluate it on such characters');
    }

    const result = run(bindingsOf(known));
    if (typeof result === 'boolean') return { is: result ? 'true' : 'false' };
    if (isCelError(result) && isRealError(result)) {
      return { is: 'error', why: result.message.replace('field not found', 'no such key') };
    }
    return unknown('Hookscope cannot evaluate it');
  };
}
