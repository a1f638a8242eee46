import { matchRules } from '@/lib/analysis/admission/rules';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { isCall, webhookCells, type WebhookCell } from '@/lib/analysis/coverage/coverage';
import { mutating, podRule, webhook } from '@/lib/model/examples/builders';
import type { Webhook } from '@/lib/model/snapshot/snapshot';

/** A wildcard takes in pod updates along with everything else, and says nothing of intent. */
function ruleOnPodUpdates({ rules }: Webhook, { target }: WebhookCell): number {
  return rules.findIndex(
    (each) =>
      each.resources.some((entry) => entry === 'pods' || entry === 'pods/*') &&
      matchRules([each], target, 'UPDATE'),
  );
}

export const mutatesPodUpdates: Check = {
  id: 'mutates-pod-updates',
  family: 'policies',
  title: 'A mutating webhook runs on pod updates',
  flag: 'Mutates pod updates',
  inputs: ['discovery'],
  runbook: {
    severity: 'Info.',
    meaning:
      "A mutating webhook's rule names `pods` with UPDATE. Almost no field of a pod's spec may change once it exists. Wildcard rules are not reported.",
    impact:
      'If the webhook changes the spec of a pod that it did not change at creation, the update is refused. Labels cannot be set and finalizers cannot be removed, so pods stay in Terminating.',
    diagnosis:
      'Clients see `pod updates may not change fields other than`, and the error does not name the webhook.',
    mitigation: 'Register the webhook for CREATE only.',
    ignoreWhen:
      'On an update the handler changes only labels, annotations, images, tolerations or scheduling gates.',
  },
  example: {
    faulty: [mutating([webhook({ rules: [podRule({ operations: ['CREATE', 'UPDATE'] })] })])],
    fixed: [mutating([webhook({ rules: [podRule()] })])],
  },
  *run(context) {
    const updates = webhookCells(context.snapshot).find(
      ({ target, operation }) =>
        target.api.name === 'pods' && !target.subresource && operation === 'UPDATE',
    );
    if (!updates) return;
    for (const { webhook: each } of updates.webhooks.filter(isCall)) {
      const index = ruleOnPodUpdates(each, updates);
      const named = each.rules[index];
      if (each.type !== 'mutating' || !named) continue;
      yield {
        ...aboutWebhook(context, each),
        resources: ['pods'],
        severity: 'info',
        message: `${each.webhook} may change a pod when it is updated. If it then changes more than the few mutable fields, the update is refused.`,
        evidence: [
          {
            field: fieldOf(each, `rules[${index}].operations`),
            value: named.operations.join(', '),
          },
        ],
        fix: {
          summary: 'Register it for CREATE of pods only, unless the handler needs updates.',
          withheld:
            'Only its owner knows whether it keeps labels, annotations or images right on an update.',
        },
      };
    }
  },
};
