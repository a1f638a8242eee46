import type { Check } from '@/lib/analysis/checks/check';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { crd, rule, validator } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { ConfigurationObject } from '@/lib/model/snapshot/objects';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { groupsOf, labelIsOneOf, resourceWordsOf } from './rule-names';

function differByOneLabel(a: readonly string[], b: readonly string[]): boolean {
  const without = (labels: readonly string[], index: number): string =>
    labels.toSpliced(index, 1).join();
  if (a.length === b.length) return a.filter((label, index) => label !== b[index]).length === 1;
  const [longer, shorter] = a.length > b.length ? [a, b] : [b, a];
  return longer.some((_, index) => without(longer, index) === shorter.join());
}

/** Most real names do not end in their group at all, so only a near miss suggests a slip. */
function isNearMiss(suffix: readonly string[], group: readonly string[]): boolean {
  return (
    group.length >= 3 &&
    suffix[0] === group[0] &&
    suffix.slice(-2).join() === group.slice(-2).join() &&
    differByOneLabel(suffix, group)
  );
}

function correctedName(
  snapshot: Snapshot,
  webhook: Webhook,
): { name: string; group: string } | undefined {
  const groups = groupsOf(webhook);
  if (groups.some((group) => `.${webhook.webhook}`.endsWith(`.${group}`))) return undefined;

  const installed = groups.filter((group) => lookup(snapshot).resourcesByGroup.has(group));
  const words = resourceWordsOf(snapshot, webhook);
  const labels = webhook.webhook.split('.');
  for (const [index, label] of labels.entries()) {
    if (!labelIsOneOf(label, words)) continue;
    const group = installed.find((each) => isNearMiss(labels.slice(index + 1), each.split('.')));
    if (group) return { name: [...labels.slice(0, index + 1), group].join('.'), group };
  }
  return undefined;
}

function gadgetValidator(name: string): ConfigurationObject {
  return validator({
    name,
    rules: [rule({ apiGroups: ['infra.shop.acme.dev'], resources: ['gadgets'] })],
  });
}

export const nameGroupMismatch: Check = {
  id: 'name-group-mismatch',
  family: 'names',
  title: 'The name misspells its API group',
  flag: 'Name gives the wrong group',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning.',
    meaning:
      'The name follows the pattern `action.resource.group`, but its group differs from the group in its rules by one dot-separated part.',
    impact:
      'Errors and metrics carry only the name, so they point at a group that does not exist, and searches for the real one miss it. The same mistake is often in its rules or its path too.',
    diagnosis:
      'Compare the name with `apiGroups`, and with the names of the other webhooks in the configuration.',
    mitigation:
      'Rename it at the source. Update the alerts, dashboards and patches that use the old name.',
    ignoreWhen: 'The name is kept on purpose, because alerts or patches depend on it.',
  },
  example: {
    given: [crd({ kind: 'Gadget', group: 'infra.shop.acme.dev' })],
    faulty: [gadgetValidator('validation.gadget.infra.acme.dev')],
    fixed: [gadgetValidator('validation.gadget.infra.shop.acme.dev')],
  },
  *run(context) {
    for (const webhook of context.snapshot.webhooks) {
      const corrected = correctedName(context.snapshot, webhook);
      if (!corrected) continue;
      yield {
        ...aboutWebhook(context, webhook),
        severity: 'warning',
        message: `${webhook.webhook} guards ${corrected.group}, but its name gives another group. Did you mean ${corrected.name}?`,
        evidence: [{ field: fieldOf(webhook, 'name'), value: webhook.webhook }],
        fix: {
          summary: `Rename it to ${corrected.name} at the source.`,
          withheld:
            'If you rename it in the cluster, the next apply adds the old webhook back, and both are called. Kubernetes tells the webhooks of a configuration apart by name.',
        },
      };
    }
  },
};
