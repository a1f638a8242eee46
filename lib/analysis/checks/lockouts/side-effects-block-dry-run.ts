import type { Check } from '@/lib/analysis/checks/check';
import { aboutConfiguration, fieldOf, webhookNames } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';

export const sideEffectsBlockDryRun: Check = {
  id: 'side-effects-block-dry-run',
  family: 'lockouts',
  title: 'Side effects block dry runs',
  flag: 'Refuses dry runs',
  inputs: [],
  runbook: {
    severity: 'Info, once per configuration.',
    meaning:
      '`sideEffects` is `Some` or `Unknown`. Only configurations that were created through `v1beta1` can hold these values.',
    impact:
      'Matching dry runs are refused with `does not support dry run`, even under `Ignore`. That breaks `kubectl diff` and the previews of GitOps tools.',
    diagnosis: 'Run `kubectl apply --dry-run=server` on a matching object.',
    mitigation:
      'Upgrade the project. If the handler changes nothing outside the request, set `sideEffects: None`.',
    ignoreWhen: 'Nobody dry-runs these resources.',
  },
  example: {
    faulty: [validator({ sideEffects: 'Unknown' })],
    fixed: [validator({ sideEffects: 'None' })],
  },
  *run(context) {
    for (const configuration of context.snapshot.configurations) {
      const webhooks = configuration.webhooks.filter(
        ({ sideEffects }) => sideEffects === 'Some' || sideEffects === 'Unknown',
      );
      if (webhooks.length === 0) continue;
      yield {
        ...aboutConfiguration(context, configuration, webhooks),
        severity: 'info',
        message: `Dry runs that match ${webhookNames(webhooks)} are refused, because sideEffects is not None or NoneOnDryRun.`,
        evidence: webhooks.map((webhook) => ({
          field: fieldOf(webhook, 'sideEffects'),
          value: webhook.sideEffects,
        })),
        fix: {
          summary: 'Set sideEffects to None or NoneOnDryRun, whichever is true of the handler.',
          withheld: 'If the handler does have side effects, dry runs would start to cause them.',
        },
      };
    }
  },
};
