import { groupBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhooks } from '@/lib/analysis/checks/subjects';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import type { ConfigurationObject } from '@/lib/model/snapshot/objects';
import { backendUrl } from '@/lib/model/snapshot/snapshot';
import { registrationOf } from './registration';

function auditor(name: string): ConfigurationObject {
  return validator({ name, clientConfig: clientConfig({ path: '/audit' }) }, { name: 'audit' });
}

export const nameCollision: Check = {
  id: 'name-collision',
  family: 'names',
  title: 'Two webhooks share a name',
  flag: 'Webhooks share a name',
  inputs: [],
  runbook: {
    severity: 'Info.',
    meaning:
      'Different webhooks of one type have the same name. A name has to be unique only within its configuration.',
    impact:
      'An error names the webhook and never its configuration, and the metrics of webhooks with the same name are added together.',
    diagnosis: 'Paste the error into triage, which uses the URL in it to find the right webhook.',
    mitigation: 'Rename one of them at its source.',
    ignoreWhen: 'They are revisions of one project that run side by side during an upgrade.',
  },
  example: {
    given: [validator()],
    faulty: [auditor('widget.shop.acme.dev')],
    fixed: [auditor('audit.widget.shop.acme.dev')],
  },
  *run(context) {
    const byName = groupBy(context.snapshot.webhooks, ({ type, webhook }) => `${type}:${webhook}`);
    for (const [key, namesakes] of byName) {
      if (namesakes.length < 2) continue;
      // Copies of one webhook are the business of duplicate-registration.
      const distinct = new Set(
        namesakes.map((webhook) => registrationOf(webhook) + JSON.stringify(webhook.rules)),
      );
      if (distinct.size < 2) continue;
      const [{ webhook, type }] = namesakes;
      yield {
        ...aboutWebhooks(context, key, namesakes),
        severity: 'info',
        message: `${listOf(namesakes.map(({ configuration }) => configuration))} each have a ${type} webhook called ${webhook}, so errors and metrics cannot tell them apart.`,
        evidence: namesakes.map(({ configuration, backend }) => ({
          field: `${configuration}: clientConfig`,
          value: backendUrl(backend),
        })),
        fix: { summary: 'Rename one of them at its source.' },
      };
    }
  },
};
