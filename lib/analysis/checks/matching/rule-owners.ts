// Whatever has rules and a matchPolicy of its own: a webhook, a policy or a binding.
import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { policyGuards, webhookGuard, type Guard } from '@/lib/analysis/admission/guards';
import type { Topic } from '@/lib/analysis/checks/check';
import { aboutPolicy } from '@/lib/analysis/checks/policies/topics';
import { aboutGuard, aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type {
  Criteria,
  Policy,
  PolicyBinding,
  Snapshot,
  Webhook,
} from '@/lib/model/snapshot/snapshot';

export interface RuleOwner {
  readonly subject: Webhook | Policy;
  /** Set if the rules are this binding's, and not its policy's. */
  readonly binding?: PolicyBinding;
  readonly criteria: Criteria;
  /** As a sentence names it. */
  readonly name: string;
  /** Those that these rules limit. */
  readonly guards: readonly Guard[];
}

function ownersIn(subject: Policy): RuleOwner[] {
  const guards = policyGuards(subject);
  const ofBindings = guards
    .filter(({ binding }) => binding.rules.length > 0)
    .map((guard) => ({
      subject,
      binding: guard.binding,
      criteria: guard.binding,
      name: `binding ${guard.binding.name}`,
      guards: [guard],
    }));
  return [{ subject, criteria: subject, name: `policy ${subject.name}`, guards }, ...ofBindings];
}

export const ruleOwnersOf = derived(({ webhooks, policies }: Snapshot): readonly RuleOwner[] => [
  ...webhooks.map((subject) => ({
    subject,
    criteria: subject,
    name: subject.webhook,
    guards: [webhookGuard(subject)],
  })),
  ...policies.flatMap(ownersIn),
]);

export function aboutOwner(context: FixContext, { subject, binding, guards }: RuleOwner): Topic {
  if ('webhook' in subject) return aboutWebhook(context, subject);
  if (!binding && subject.rules.every(isCatchAll)) return aboutPolicy(context, subject);
  const topics = guards.map((guard) => aboutGuard(context, guard));
  // A binding often has its policy's name.
  if (binding && topics[0]) return { ...topics[0], key: `${subject.type}-binding:${binding.name}` };
  return {
    ...aboutPolicy(context, subject),
    resources: unique(topics.flatMap(({ resources }) => resources)),
  };
}

/** The path of a field of its criteria within its object. */
export function fieldIn({ subject, binding }: RuleOwner, field: 'rules' | 'matchPolicy'): string {
  if ('webhook' in subject) return fieldOf(subject, field);
  return `spec.${binding ? 'matchResources' : 'matchConstraints'}.${field === 'rules' ? 'resourceRules' : field}`;
}
