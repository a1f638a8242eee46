import type { Check } from '@/lib/analysis/checks/check';
import { aboutConfiguration } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';

export const nameScaffoldDefault: Check = {
  id: 'name-scaffold-default',
  family: 'names',
  title: "The configuration has Kubebuilder's default name",
  flag: 'Default configuration name',
  inputs: [],
  runbook: {
    severity: 'Warning.',
    meaning:
      'The configuration is called just `validating-webhook-configuration` or `mutating-webhook-configuration`, as controller-gen writes it before a prefix is added.',
    impact:
      'Configurations are cluster-scoped. Any other operator that keeps the default name overwrites this one, or deletes it when it is uninstalled.',
    diagnosis:
      'See whether all the webhooks in it belong to one project, and who its field managers are.',
    mitigation:
      'Set `namePrefix` in the kustomization. Apply the new configuration first, then delete the old one.',
    ignoreWhen: 'Nothing else will ever be installed in this cluster.',
  },
  example: {
    faulty: [validator({}, { name: 'validating-webhook-configuration' })],
    fixed: [validator({}, { name: 'shop-validating-webhook-configuration' })],
  },
  *run(context) {
    for (const configuration of context.snapshot.configurations) {
      if (!/^(mutating|validating)-webhook-configuration$/.test(configuration.name)) continue;
      yield {
        ...aboutConfiguration(context, configuration),
        severity: 'warning',
        message: `${configuration.name} is Kubebuilder's default name, so another operator can overwrite or delete this configuration.`,
        evidence: [{ field: 'metadata.name', value: configuration.name }],
        fix: {
          summary:
            "Give it the project's prefix at the source, apply that, then delete the old one.",
          withheld: 'An object cannot be renamed, and its controller may look it up by name.',
        },
      };
    }
  },
};
