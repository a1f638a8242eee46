import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';

export const webhookWithoutRules: Check = {
  id: 'webhook-without-rules',
  family: 'matching',
  title: 'A webhook has no rules',
  flag: 'Webhook has no rules',
  inputs: [],
  runbook: {
    severity: 'Info.',
    meaning: 'The webhook lists no rules, so no request matches it.',
    impact: 'It is never called.',
    diagnosis:
      'Some controllers, such as those of Knative, fill in their own rules when they start. On a live cluster, see whether that controller runs and may update the configuration.',
    mitigation: 'Start the controller, add the rules, or remove the webhook.',
    ignoreWhen: 'You are auditing manifests, and the rules are written at run time.',
  },
  example: { faulty: [validator({ rules: [] })], fixed: [validator()] },
  *run(context) {
    for (const webhook of context.snapshot.webhooks.filter(({ rules }) => rules.length === 0)) {
      yield {
        ...aboutWebhook(context, webhook),
        severity: 'info',
        message: `${webhook.webhook} has no rules, so it is never called.`,
        evidence: [{ field: fieldOf(webhook, 'rules'), value: '[]' }],
        fix: {
          summary:
            'If its controller should write the rules, see that it runs. Otherwise add rules, or remove the webhook.',
        },
      };
    }
  },
};
