// Mirrors k8s.io/apiserver: admission/plugin/webhook/matchconditions.
import type { FailurePolicy, MatchCondition } from '@/lib/model/snapshot/objects';
import { evaluate } from './cel/evaluate';
import type { Open } from './cel/knowledge';
import { skipped, undecided, type Verdict } from './verdict';

/** Answers only when the conditions stand in the way, or might. */
export function matchConditions(
  conditions: readonly MatchCondition[],
  failurePolicy: FailurePolicy,
  variables: Open,
): Verdict | undefined {
  const results = conditions.map(({ name, expression }) => ({
    name,
    why: '',
    ...evaluate(expression, variables),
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
