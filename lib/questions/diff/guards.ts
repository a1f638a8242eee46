// What a comparison follows from one side to the other: a webhook, or a policy through one binding.
import { requirementsOf } from '@/lib/analysis/admission/labels';
import type { PolicyRef } from '@/lib/analysis/report/coverage-document';
import { indexBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import { enforces } from '@/lib/model/snapshot/enforcement';
import { POLICY_INPUTS } from '@/lib/model/snapshot/inputs';
import type { LabelSelector } from '@/lib/model/snapshot/objects';
import {
  backendName,
  refOf,
  unknownInputs,
  webhookKey,
  type Criteria,
  type Policy,
  type PolicyBinding,
  type Snapshot,
  type Webhook,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import type { Renames } from './renames';

export interface Guard {
  readonly ref: WebhookRef | PolicyRef;
  readonly subject: Webhook | Policy;
  readonly binding?: PolicyBinding;
  /** A request must match all of these. */
  readonly criteria: readonly Criteria[];
  /** False for a binding that only audits or warns. */
  readonly enforces: boolean;
  /** A policy's and its binding's, as one. */
  readonly namespaceSelector: LabelSelector;
}

function guardOf(ref: Guard['ref'], subject: Guard['subject'], binding?: PolicyBinding): Guard {
  const criteria = binding ? [subject, binding] : [subject];
  return {
    ref,
    subject,
    binding,
    criteria,
    enforces: !binding || enforces({ type: subject.type, actions: binding.actions }),
    namespaceSelector: {
      matchExpressions: criteria.flatMap((each) => requirementsOf(each.namespaceSelector)),
    },
  };
}

const webhookGuard = memoize((webhook: Webhook) => guardOf(refOf(webhook), webhook));

const policyGuards = memoize((policy: Policy) =>
  policy.bindings.map((binding) =>
    guardOf({ type: policy.type, policy: policy.name, binding: binding.name }, policy, binding),
  ),
);

export const guardsOf = derived(({ webhooks, policies }: Snapshot): readonly Guard[] => [
  ...webhooks.map(webhookGuard),
  ...policies.flatMap(policyGuards),
]);

export function guardKey(ref: Guard['ref']): string {
  return 'webhook' in ref ? webhookKey(ref) : `${ref.type} ${ref.binding}`;
}

export const guardsByKey = derived((snapshot: Snapshot) =>
  indexBy(guardsOf(snapshot), ({ ref }) => guardKey(ref)),
);

export function guardName(ref: Guard['ref']): string {
  return 'webhook' in ref ? ref.webhook : ref.policy;
}

/** Guards that share one of these are the same: a webhook can be renamed, move, or change its backend. */
export function identitiesOf(subject: Webhook | Policy, renames?: Renames): string[] {
  if (!('webhook' in subject)) return [`policy ${subject.name}`];
  return [
    webhookKey(renames?.get(webhookKey(subject))?.now ?? subject),
    `${subject.webhook} at ${backendName(subject.backend)}`,
  ];
}

export function canComparePolicies(...sides: readonly Snapshot[]): boolean {
  return sides.every((snapshot) => unknownInputs(snapshot, POLICY_INPUTS).length === 0);
}
