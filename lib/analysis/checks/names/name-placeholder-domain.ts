import type { Check } from '@/lib/analysis/checks/check';
import { aboutConfiguration, fieldOf, webhookNames } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';

export const namePlaceholderDomain: Check = {
  id: 'name-placeholder-domain',
  family: 'names',
  title: 'The name ends in a placeholder domain',
  flag: 'Name has a placeholder domain',
  inputs: [],
  runbook: {
    severity: 'Info, once per configuration.',
    meaning: 'The name ends in `kb.io`, the default of Kubebuilder, or in `example.com`.',
    impact:
      'An error such as `failed calling webhook "mpod.kb.io"` does not say whose webhook it is, and other projects use the very same names.',
    diagnosis: 'Paste the error into triage, which uses the URL in it to find the right webhook.',
    mitigation: "Rename the webhook in its chart or manifest, using the project's own domain.",
    ignoreWhen: 'The project is not yours to change.',
  },
  example: {
    faulty: [validator({ name: 'vwidget.kb.io' })],
    fixed: [validator({ name: 'vwidget.shop.acme.dev' })],
  },
  *run(context) {
    for (const configuration of context.snapshot.configurations) {
      const webhooks = configuration.webhooks.filter(({ webhook }) =>
        /\.(kb\.io|example\.com)$/.test(webhook),
      );
      if (webhooks.length === 0) continue;
      yield {
        ...aboutConfiguration(context, configuration, webhooks),
        severity: 'info',
        message: `An error that names ${webhookNames(webhooks)} will not show that it comes from ${configuration.name}, because the domain is a placeholder.`,
        evidence: webhooks.map((webhook) => ({
          field: fieldOf(webhook, 'name'),
          value: webhook.webhook,
        })),
        fix: { summary: 'Rename the webhooks at the source, with a domain of the project.' },
      };
    }
  },
};
