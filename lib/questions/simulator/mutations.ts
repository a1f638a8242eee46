// A guard is matched against the object as the mutators before it have left it, which nobody can foresee.
import { hasObject, type AdmissionRequest } from '@/lib/analysis/admission/request';
import type { Reason } from '@/lib/analysis/admission/verdict';
import {
  cellFor,
  entriesOf,
  isCall,
  type Cell,
  type GuardEntry,
} from '@/lib/analysis/coverage/coverage';
import { isAttempted, outcomeOf } from '@/lib/analysis/outcome/outcome';
import { listOf } from '@/lib/base/words';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** A namespaceSelector reads the object when that is a Namespace. */
const READS_OBJECT: readonly Reason[] = [
  'object-selector',
  'namespace-selector',
  'match-condition',
];

/** The request's cell, with a guard undecided where an earlier mutator could make it match. */
export function cellAfterMutations(snapshot: Snapshot, request: AdmissionRequest): Cell {
  const cell = cellFor(snapshot, request);
  const { turns, policyTurns } = outcomeOf(snapshot, cell);
  const mutators = [
    ...cell.policies.filter(isCall),
    ...turns.filter((turn) => isAttempted(turn) && !turn.failsAlways),
  ].filter(({ guard }) => guard.subject.type === 'mutating');
  if (mutators.length === 0 || !hasObject(request)) return cell;

  const anyObject = { ...request, object: undefined, manifest: undefined, labels: undefined };
  const possible = entriesOf(cellFor(snapshot, anyObject)).filter(isCall);
  // The API server runs mutating policies, then mutating webhooks, and then everything that validates.
  const order = [...cell.policies, ...cell.webhooks].map(({ guard }) => guard);

  function reconsidered<Entry extends GuardEntry>(entry: Entry, isSettled: boolean): Entry {
    const { guard, verdict } = entry;
    if (isSettled || verdict.outcome !== 'skipped' || !READS_OBJECT.includes(verdict.reason)) {
      return entry;
    }
    const earlier = mutators.filter(
      (each) =>
        guard.subject.type === 'validating' || order.indexOf(each.guard) < order.indexOf(guard),
    );
    if (earlier.length === 0 || !possible.some((each) => each.guard === guard)) return entry;
    const names = listOf(earlier.map((each) => each.guard.name));
    const message = `${verdict.message} But ${names} may change the object first.`;
    return {
      ...entry,
      role: 'conditional',
      verdict: { ...verdict, outcome: 'undecided', message },
    };
  }

  return {
    ...cell,
    webhooks: turns.map(({ guard, webhook, verdict, role, refusal, stoppedBy }) =>
      reconsidered({ guard, webhook, verdict, role }, Boolean(refusal ?? stoppedBy)),
    ),
    policies: policyTurns.map(({ entry, refusal }) => reconsidered(entry, Boolean(refusal))),
  };
}
