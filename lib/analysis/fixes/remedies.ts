// Fixes that more than one check, or a check and triage, offer.
import { listOf } from '@/lib/base/words';
import { whoReverts } from '@/lib/analysis/ownership/installers';
import { ownerName } from '@/lib/analysis/ownership/owners';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import type { OwnerReference } from '@/lib/model/snapshot/objects';
import type { Configuration, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { deleteWithBackup, excludeNamespaces, removeOwner, setField } from './commands';
import type { Fix } from './fix';
import type { Kubectl } from './kubectl';
import { deletionRisk, exclusionRisk, failOpenRisk } from './risks';

export interface FixContext {
  readonly snapshot: Snapshot;
  readonly kubectl: Kubectl;
}

export function whoRevertsField(snapshot: Snapshot, webhook: Webhook, field: string): string {
  return whoReverts(configurationFor(snapshot, webhook), { webhook: webhook.webhook, field });
}

export function exclusionFix(
  { snapshot, kubectl }: FixContext,
  webhook: Webhook,
  namespaces: readonly string[],
): Fix {
  return {
    summary: `Exclude ${listOf(namespaces)} from ${webhook.webhook}.`,
    commands: [excludeNamespaces(kubectl, webhook, namespaces)],
    risk: exclusionRisk([webhook], namespaces),
    revertedBy: whoRevertsField(snapshot, webhook, 'namespaceSelector'),
  };
}

export function failOpenFix({ snapshot, kubectl }: FixContext, webhook: Webhook): Fix {
  return {
    summary: `Let requests pass when ${webhook.webhook} fails.`,
    commands: [setField(kubectl, webhook, 'failurePolicy', 'Ignore')],
    risk: failOpenRisk([webhook]),
    revertedBy: whoRevertsField(snapshot, webhook, 'failurePolicy'),
  };
}

export function deletionFix({ kubectl }: FixContext, configuration: Configuration): Fix {
  return {
    summary: `Back up the configuration ${configuration.name}, then delete it.`,
    commands: [deleteWithBackup(kubectl, configuration)],
    risk: deletionRisk([configuration]),
    revertedBy: whoReverts(configuration, { field: 'name' }),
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
