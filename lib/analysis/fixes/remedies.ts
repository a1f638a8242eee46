// Fixes that more than one check, or a check and triage, offer.
import { listOf } from '@/lib/base/words';
import { ownerName } from '@/lib/analysis/ownership/owners';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import type { OwnerReference } from '@/lib/model/snapshot/objects';
import type { Configuration, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { deleteWithBackup } from './backups';
import { combine, patchWebhooks, removeOwner, withExclusion } from './commands';
import type { Fix, FixContext } from './fix';
import { revertersOfDeletion, whoReverts } from './reverts';

export function whoRevertsField(snapshot: Snapshot, webhook: Webhook, field: string): string {
  return whoReverts(configurationFor(snapshot, webhook), { webhook: webhook.webhook, field });
}

/** What protection is lost while these are skipped. */
export function storedWithout(webhooks: readonly Webhook[]): string {
  const lost = listOf(webhooks.map(({ type }) => (type === 'mutating' ? 'changes' : 'checks')));
  return webhooks.length === 1
    ? `stored without its ${lost}`
    : `stored without the ${lost} of these webhooks`;
}

export function exclusionRisk(webhooks: readonly Webhook[], namespaces: readonly string[]): string {
  return `Objects in ${listOf(namespaces)} are then ${storedWithout(webhooks)}, even when the backend is up.`;
}

export function exclusionFix(
  { snapshot, kubectl }: FixContext,
  webhook: Webhook,
  namespaces: readonly string[],
): Fix {
  return {
    summary: `Exclude ${listOf(namespaces)} from ${webhook.webhook}.`,
    commands: [patchWebhooks(kubectl, [withExclusion(webhook, namespaces)])],
    risk: exclusionRisk([webhook], namespaces),
    revertedBy: whoRevertsField(snapshot, webhook, 'namespaceSelector'),
  };
}

export function deletionFix(context: FixContext, configurations: readonly Configuration[]): Fix {
  const names = listOf(configurations.map(({ type, name }) => `${name} (${type})`));
  const webhooks = configurations.flatMap((each) => each.webhooks).map(({ webhook }) => webhook);
  return {
    summary: `Back up ${names}, then delete ${configurations.length > 1 ? 'them' : 'it'}.`,
    commands: [combine(configurations.map((each) => deleteWithBackup(context, each)))],
    risk: `This removes ${listOf(webhooks)}. Nothing is checked or changed by them until the backup is restored.`,
    ...revertersOfDeletion(context.kubectl, configurations),
  };
}

export function ownerRemovalFix(
  { kubectl }: FixContext,
  configuration: Configuration,
  owners: readonly OwnerReference[],
): Fix {
  const failsClosed = configuration.webhooks.some(({ failurePolicy }) => failurePolicy === 'Fail');
  const leftBehind = failsClosed
    ? 'an orphaned Fail webhook, which refuses every request it matches'
    : 'the configuration behind';
  return {
    summary: `Remove the ownerReference to ${listOf(owners.map(ownerName))}.`,
    commands: owners.map((owner) => removeOwner(kubectl, configuration, owner)),
    risk: `Without an owner, an uninstall can leave ${leftBehind}. Delete the configuration as part of uninstalling.`,
    revertedBy: whoReverts(configuration, { field: 'metadata.ownerReferences' }),
  };
}
