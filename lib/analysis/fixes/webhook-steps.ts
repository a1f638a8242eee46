// Steps that let requests past webhooks. Each is one command for all of them, with one undo.
import { findVersionedResource } from '@/lib/analysis/admission/versioned-resource';
import { maySelectNamespace } from '@/lib/analysis/calls/could-refuse';
import { webhooksFor, isCall } from '@/lib/analysis/coverage/coverage';
import { hasFault } from '@/lib/analysis/health/backend';
import { applicationNames } from '@/lib/analysis/calls/application';
import { unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import type { Configuration, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';
import { patchWebhooks, withExclusion, type WebhookChange } from './commands';
import type { Command, FixContext } from './fix';
import { recordChange, type WebhookAction } from './in-place';
import { deletionFix, exclusionRisk, storedWithout } from './remedies';
import { revertersOfField } from './reverts';
import type { Step } from './steps';

/** The backend's namespace, if the backend needs new pods and the webhook stands in their way. */
export function deadlockedNamespace(snapshot: Snapshot, webhook: Webhook): string | undefined {
  const namespace = webhook.backend.service?.namespace;
  const target = findVersionedResource(snapshot, {
    group: '',
    version: 'v1',
    resource: 'pods',
    subresource: '',
  });
  const needsPods = hasFault(snapshot, webhook.backend, 'service-without-endpoints');
  if (!namespace || !target || !needsPods) return undefined;
  const webhooks = webhooksFor(snapshot, { target, operation: 'CREATE', namespace });
  return webhooks.some(
    (entry) => entry.webhook === webhook && isCall(entry) && entry.role !== 'conditional',
  )
    ? namespace
    : undefined;
}

function configurationsOf(snapshot: Snapshot, webhooks: readonly Webhook[]): Configuration[] {
  return unique(webhooks.map((webhook) => configurationFor(snapshot, webhook)));
}

function describeWebhooks(webhooks: readonly Webhook[]): string {
  const names = webhooks.map(({ webhook }) => webhook);
  return names.length > 3 ? `all ${names.length} webhooks in the way` : listOf(names);
}

/** Patches the webhooks, and adds them to what the mitigation's annotation records. */
function recordedPatch(
  { snapshot, kubectl }: FixContext,
  action: WebhookAction,
  changes: readonly WebhookChange[],
  namespacesOf: (webhook: Webhook) => readonly string[] = () => [],
): Command {
  return patchWebhooks(kubectl, changes, (own) =>
    recordChange(snapshot, own[0].webhook, action, (earlier) => [
      ...earlier,
      ...own.map(({ webhook }) => ({ webhook, namespaces: namespacesOf(webhook) })),
    ]),
  );
}

export function failOpenStep(context: FixContext, all: readonly Webhook[]): Step | undefined {
  const { snapshot, kubectl } = context;
  const webhooks = all.filter(({ failurePolicy }) => failurePolicy === 'Fail');
  if (webhooks.length === 0) return undefined;
  const names = applicationNames(snapshot, webhooks);
  const changes = webhooks.map((webhook) => ({
    webhook,
    set: { failurePolicy: 'Ignore' } as const,
  }));
  return {
    action: 'fail-open',
    title: `Let requests pass while calls to ${names} fail`,
    cost: `Writes skip ${names}`,
    summary: `Set failurePolicy to Ignore on ${describeWebhooks(webhooks)}.`,
    commands: [recordedPatch(context, 'fail-open', changes)],
    risk: `While calls fail, objects everywhere are ${storedWithout(webhooks)}. They are not sent again when the backend recovers.`,
    ...revertersOfField(kubectl, configurationsOf(snapshot, webhooks), 'failurePolicy'),
  };
}

/** Undefined if their selectors already leave out all of these. */
export function exclusionStep(
  context: FixContext,
  all: readonly Webhook[],
  wanted: readonly string[],
): Step | undefined {
  const { snapshot, kubectl } = context;
  const selectedBy = (webhook: Webhook): string[] =>
    wanted.filter((name) => maySelectNamespace(snapshot, webhook, name));
  const webhooks = all.filter((each) => selectedBy(each).length > 0);
  if (webhooks.length === 0) return undefined;
  const namespaces = unique(webhooks.flatMap(selectedBy));
  const changes = webhooks.map((each) => withExclusion(each, selectedBy(each)));
  return {
    action: 'exclude',
    title: `Exclude ${listOf(namespaces, 3)}`,
    cost: `Turns ${applicationNames(snapshot, webhooks)} off there`,
    summary: `Exclude ${listOf(namespaces, 10)} from ${describeWebhooks(webhooks)}.`,
    commands: [recordedPatch(context, 'exclude', changes, selectedBy)],
    risk: exclusionRisk(webhooks, namespaces),
    ...revertersOfField(kubectl, configurationsOf(snapshot, webhooks), 'namespaceSelector'),
  };
}

export function deletionStep(context: FixContext, webhooks: readonly Webhook[]): Step | undefined {
  const configurations = configurationsOf(context.snapshot, webhooks);
  if (configurations.length === 0) return undefined;
  return {
    action: 'delete',
    title: `Delete the configuration${configurations.length > 1 ? 's' : ''}`,
    cost: 'Last resort',
    ...deletionFix(context, configurations),
  };
}
