import { RE2JS } from 're2js';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';

export const namePatternMismatch: Check = {
  id: 'name-pattern-mismatch',
  family: 'names',
  title: "The name breaks your team's pattern",
  flag: 'Name breaks your pattern',
  inputs: [],
  runbook: {
    severity: 'Warning. It runs only when `hookscope.yaml` sets `namePattern`.',
    meaning: 'The whole name does not match the `namePattern` in `hookscope.yaml`.',
    impact: 'Alerts and runbooks that rely on the naming convention miss this webhook.',
    diagnosis: 'Compare the name with the pattern, which is in RE2 syntax.',
    mitigation: 'Rename the webhook at its source, or widen the pattern.',
    ignoreWhen: 'The webhook belongs to another project. Accept the finding in `hookscope.yaml`.',
  },
  example: {
    config: { namePattern: '.+\\.acme\\.dev' },
    faulty: [validator({ name: 'widget.shop.internal' })],
    fixed: [validator({ name: 'widget.shop.acme.dev' })],
  },
  *run(context) {
    const { namePattern } = context.config;
    if (namePattern === undefined) return;
    const pattern = RE2JS.compile(namePattern);
    const misnamed = context.snapshot.webhooks.filter((each) => !pattern.matches(each.webhook));
    for (const webhook of misnamed) {
      yield {
        ...aboutWebhook(context, webhook),
        severity: 'warning',
        message: `${webhook.webhook} does not match the name pattern ${namePattern}.`,
        evidence: [{ field: fieldOf(webhook, 'name'), value: webhook.webhook }],
        fix: { summary: 'Rename it at its source, or accept this finding in hookscope.yaml.' },
      };
    }
  },
};
