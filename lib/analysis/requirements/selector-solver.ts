// Guards may share the work: one takes `env=prod` and another `env!=prod`. Whether together they
// leave a request out is a small satisfiability problem.
import { parseExpression, type Node } from '@/lib/analysis/admission/cel/syntax';
import { canAllSelect, opposite } from '@/lib/analysis/admission/labels';
import { memoizeByText } from '@/lib/base/memoize';
import type { LabelRequirement } from '@/lib/model/snapshot/objects';

/** The label requirements that a request must meet to reach one guard. */
export type Terms = readonly LabelRequirement[];

/** Real selectors take a few dozen steps. Contrived ones could take years. */
const MAX_STEPS = 20_000;

function canAddTo(chosen: Terms, term: LabelRequirement): boolean {
  return canAllSelect([
    { matchExpressions: [term, ...chosen.filter(({ key }) => key === term.key)] },
  ]);
}

/** Whether a request that meets `within` can miss every guard. Undefined if that is too hard to tell. */
export function canMissAll(guards: readonly Terms[], within: Terms = []): boolean | undefined {
  let steps = 0;
  const search = ([guard, ...rest]: readonly Terms[], chosen: Terms): boolean =>
    !guard ||
    guard
      .map(opposite)
      .some(
        (term) => ++steps <= MAX_STEPS && canAddTo(chosen, term) && search(rest, [...chosen, term]),
      );

  const shortestFirst = guards.toSorted((a, b) => a.length - b.length);
  if (search(shortestFirst, within)) return true;
  return steps > MAX_STEPS ? undefined : false;
}

function termOf(node: Node): LabelRequirement {
  const call = node.kind === 'call' ? node : undefined;
  if (call?.name === '!_' && call.args[0]) return opposite(termOf(call.args[0]));
  if (call?.name === '_!=_') return opposite(termOf({ ...call, name: '_==_' }));
  const key = JSON.stringify(node, (_, value: unknown) =>
    typeof value === 'bigint' ? [`${value}`] : value,
  );
  return { key, operator: 'Exists' };
}

/** Treats a matchCondition as a label, so the solver sees that `a` and `!a` cover every request. */
export const conditionTerm = memoizeByText(1000, (expression): LabelRequirement => {
  try {
    return termOf(parseExpression(expression));
  } catch {
    return { key: `(${expression})`, operator: 'Exists' };
  }
});
