import { conditionObstacle } from '@/lib/analysis/admission/decide';
import { matchPolicy } from '@/lib/analysis/admission/match-policy';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import type { RuleMatch, Verdict } from '@/lib/analysis/admission/verdict';
import type { Cell } from '@/lib/analysis/coverage/coverage';
import { unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import type { Requirement } from '@/lib/model/config/config';
import type { MatchCondition } from '@/lib/model/inputs/kubernetes';
import type { Criteria, Policy, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import type { Guard } from './judgement';

const webhookGuard = memoize((subject: Webhook): Guard => ({ name: subject.webhook, subject }));

const policyGuards = memoize((subject: Policy): Guard[] =>
  subject.bindings.map((binding) => ({ name: subject.name, subject, binding })),
);

/** The validators whose rules are about a cell. A mutator never guards: a later one may undo its work. */
export function guardsIn(cell: Cell, { guardedBy }: Pick<Requirement, 'guardedBy'>): Guard[] {
  return [
    ...cell.webhooks.map(({ webhook }) => webhookGuard(webhook)),
    ...unique(cell.policies.map(({ policy }) => policy)).flatMap(policyGuards),
  ].filter(
    ({ name, subject }) => subject.type === 'validating' && (guardedBy?.includes(name) ?? true),
  );
}

/** A request must match all of these to reach the guard. */
export function criteriaOf({ subject, binding }: Guard): Criteria[] {
  return binding ? [subject, binding] : [subject];
}

const UNSELECTIVE = { namespaceSelector: {}, objectSelector: {}, matchConditions: [] };

/** The matcher's verdict on the guard's rules alone. */
export function matchGuardRules(
  guard: Guard,
  request: AdmissionRequest,
  snapshot: Snapshot,
): Verdict {
  if (!guard.binding) return matchWebhook({ ...guard.subject, ...UNSELECTIVE }, request, snapshot);
  const [policy, binding] = [
    { ...guard.subject, ...UNSELECTIVE },
    { ...guard.binding, ...UNSELECTIVE },
  ];
  return matchPolicy(policy, binding, request, snapshot);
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

export function describeGuard({ name, binding }: Guard): string {
  return binding ? `policy ${name} (binding ${binding.name})` : name;
}
