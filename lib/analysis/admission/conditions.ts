// Mirrors k8s.io/apiserver: admission/plugin/webhook/matchconditions.
import type { FailurePolicy, MatchCondition } from '@/lib/model/snapshot/objects';
import { evaluate, type Limits, type Truth } from './cel/evaluate';
import type { Open } from './cel/knowledge';
import { skipped, undecided, type Verdict } from './verdict';

function evaluateInAll(expression: string, possibilities: readonly Open[], limits: Limits): Truth {
  return possibilities
    .map((variables) => evaluate(expression, variables, limits))
    .reduce((a, b) =>
      a.is === b.is
        ? a
        : { is: 'unknown', why: 'it depends on a label or annotation that the API server may add' },
    );
}

/** Answers only when the conditions stand in the way, or might. */
export function matchConditions(
  conditions: readonly MatchCondition[],
  failurePolicy: FailurePolicy,
  possibilities: readonly Open[],
  limits: Limits,
): Verdict | undefined {
  const results = conditions.map(({ name, expression }) => ({
    name,
    why: '',
    ...evaluateInAll(expression, possibilities, limits),
  }));
  const [untrue, failed, open] = ['false', 'error', 'unknown'].map((is) =>
    results.find((each) => each.is === is),
  );

  // A false condition wins even over an error.
  if (untrue) return skipped('match-condition', `Condition ${untrue.name} is false.`);
  if (failed) {
    const message = `Condition ${failed.name} fails (${failed.why}), and failurePolicy is ${failurePolicy}.`;
    if (failurePolicy === 'Ignore') return skipped('match-condition-error', message);
    return { outcome: open ? 'undecided' : 'refused', reason: 'match-condition-error', message };
  }
  return open && undecided('match-condition', `Only if condition ${open.name} holds: ${open.why}.`);
}
