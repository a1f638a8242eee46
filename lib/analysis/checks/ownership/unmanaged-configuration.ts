import type { Check } from '@/lib/analysis/checks/check';
import { aboutConfiguration } from '@/lib/analysis/checks/subjects';
import { validator } from '@/lib/model/examples/builders';
import { fieldManagersOf } from '@/lib/analysis/ownership/field-managers';
import { installersOf } from '@/lib/analysis/ownership/installers';
import type { Configuration } from '@/lib/model/snapshot/snapshot';

const IDENTIFYING_LABEL =
  /^(app|k8s-app|release|helm\.sh\/chart|app\.kubernetes\.io\/.+)$|managed-?by|provider$/;

const ANONYMOUS_MANAGER = /^(kubectl|before-first-apply$)/;

function isClaimed(configuration: Configuration): boolean {
  const { ownerReferences = [], labels = {} } = configuration.object.metadata;
  return (
    ownerReferences.length > 0 ||
    installersOf(configuration).length > 0 ||
    Object.keys(labels).some((key) => IDENTIFYING_LABEL.test(key)) ||
    fieldManagersOf(configuration).some(({ name }) => !ANONYMOUS_MANAGER.test(name))
  );
}

export const unmanagedConfiguration: Check = {
  id: 'unmanaged-configuration',
  family: 'ownership',
  title: 'The configuration has no known owner or installer',
  flag: 'No owner or installer',
  inputs: [],
  needsRuntimeState: true,
  runbook: {
    severity: 'Info.',
    meaning:
      'The configuration has no owner, no installer label, and no field manager other than kubectl.',
    impact: 'Nothing upgrades or removes it, and during an incident nobody knows whom to ask.',
    diagnosis: 'The namespace of its Service usually shows whose it is.',
    mitigation:
      'Bring it under your GitOps tool, or at least label it with `app.kubernetes.io/name` and `app.kubernetes.io/managed-by`.',
    ignoreWhen: 'It is applied by hand on purpose, and that is written down elsewhere.',
  },
  example: { faulty: [validator({}, { labels: {} })], fixed: [validator()] },
  *run(context) {
    const unclaimed = context.snapshot.configurations.filter((each) => !isClaimed(each));
    for (const configuration of unclaimed) {
      const labels = Object.keys(configuration.object.metadata.labels ?? {}).sort();
      yield {
        ...aboutConfiguration(context, configuration),
        severity: 'info',
        message: `Nothing shows who manages the ${configuration.type} configuration ${configuration.name}: it has no owner, no installer label and no field manager but kubectl.`,
        evidence: [{ field: 'metadata.labels', value: labels.join(', ') || '(none)' }],
        fix: {
          summary: 'Manage it with Helm or a GitOps tool, or label it with app.kubernetes.io/name.',
        },
      };
    }
  },
};
