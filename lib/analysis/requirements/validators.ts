import { conditionObstacle } from '@/lib/analysis/admission/decide';
import { policyGuards, type Guard } from '@/lib/analysis/admission/guards';
import { matchPolicy } from '@/lib/analysis/admission/match-policy';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import type { RuleMatch, Verdict } from '@/lib/analysis/admission/verdict';
import type { Cell, GuardEntry } from '@/lib/analysis/coverage/coverage';
import { unique } from '@/lib/base/collections';
import type { Requirement } from '@/lib/model/config/config';
import type { MatchCondition } from '@/lib/model/inputs/kubernetes';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** The validators whose rules name a cell. A mutator never counts: a later one may undo its work. */
export function validatorsIn(cell: Cell, { guardedBy }: Pick<Requirement, 'guardedBy'>): Guard[] {
  const isWanted = ({ guard: { name, subject } }: GuardEntry): boolean =>
    subject.type === 'validating' && (guardedBy?.includes(name) ?? true);
  return [
    ...cell.webhooks.filter(isWanted).map(({ guard }) => guard),
    ...unique(cell.policies.filter(isWanted).map(({ policy }) => policy)).flatMap(policyGuards),
  ];
}

const UNSELECTIVE = { namespaceSelector: {}, objectSelector: {}, matchConditions: [] };

/** The matcher's verdict on the guard's rules alone. */
export function matchGuardRules(
  guard: Guard,
  request: AdmissionRequest,
  snapshot: Snapshot,
): Verdict {
  if (!guard.binding) return matchWebhook({ ...guard.subject, ...UNSELECTIVE }, request, snapshot);
  const binding = { ...guard.binding, ...UNSELECTIVE };
  return matchPolicy({ ...guard.subject, ...UNSELECTIVE }, binding, request, snapshot);
}

/** The matcher's verdict on one of the guard's conditions. Undefined where it holds. */
export function matchGuardCondition(
  { subject }: Guard,
  condition: MatchCondition,
  request: AdmissionRequest,
  match: RuleMatch,
  snapshot?: Snapshot,
): Verdict | undefined {
  return conditionObstacle({ ...subject, matchConditions: [condition] }, request, match, snapshot);
}
