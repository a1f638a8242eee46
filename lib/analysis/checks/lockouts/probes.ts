// Requests that a cluster needs in order to heal itself, put to the matcher as their real senders.
import { describeSelector } from '@/lib/analysis/admission/labels';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest, UserInfo } from '@/lib/analysis/admission/request';
import { namesRequest } from '@/lib/analysis/admission/rules';
import { mayBeCalled } from '@/lib/analysis/admission/verdict';
import { findVersionedResource } from '@/lib/analysis/admission/versioned-resource';
import { failingShare } from '@/lib/analysis/calls/state';
import type { CheckContext, Evidence, Gap, Observation } from '@/lib/analysis/checks/check';
import type { Severity } from '@/lib/analysis/checks/severity';
import { aboutWebhook, fieldOf } from '@/lib/analysis/checks/subjects';
import { exclusionFix } from '@/lib/analysis/fixes/remedies';
import { unique } from '@/lib/base/collections';
import type { Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';

export const LOCKOUT_SEVERITY = 'Warning, and critical while all calls to the webhook fail.';

/** The service account in kube-system that creates each kind's pods. */
export const POD_CREATORS = {
  Deployment: 'replicaset-controller',
  ReplicaSet: 'replicaset-controller',
  ReplicationController: 'replication-controller',
  StatefulSet: 'statefulset-controller',
  DaemonSet: 'daemon-set-controller',
  Job: 'job-controller',
};

export function controllerUser(name: string): UserInfo {
  return {
    username: `system:serviceaccount:kube-system:${name}`,
    groups: [
      'system:serviceaccounts',
      'system:serviceaccounts:kube-system',
      'system:authenticated',
    ],
  };
}

/** `path` is `plural.group`, with `/subresource` where there is one. All of them are in v1. */
export function probe(
  snapshot: Snapshot,
  path: string,
  request: Omit<AdmissionRequest, 'target'>,
): AdmissionRequest[] {
  const [name = '', subresource = ''] = path.split('/');
  const [resource = '', ...group] = name.split('.');
  const target = findVersionedResource(snapshot, {
    group: group.join('.'),
    version: 'v1',
    resource,
    subresource,
  });
  return target?.operations.includes(request.operation)
    ? [{ target, dryRun: false, ...request }]
    : [];
}

/** A CREATE and an UPDATE. */
export function writes(
  snapshot: Snapshot,
  path: string,
  request: Omit<AdmissionRequest, 'target' | 'operation'>,
): AdmissionRequest[] {
  return (['CREATE', 'UPDATE'] as const).flatMap((operation) =>
    probe(snapshot, path, { ...request, operation }),
  );
}

interface Interception {
  readonly intercepted: readonly AdmissionRequest[];
  /** Set when none is intercepted for certain, but one may be. */
  readonly gap?: Gap;
}

export function intercept(
  snapshot: Snapshot,
  webhook: Webhook,
  probes: readonly AdmissionRequest[],
): Interception {
  const results = probes
    .filter((request) => namesRequest(webhook.rules, request))
    .map((request) => ({ request, verdict: matchWebhook(webhook, request, snapshot) }));
  const intercepted = results
    .filter(({ verdict }) => verdict.outcome === 'called')
    .map(({ request }) => request);
  const doubt = results.find(({ verdict }) => mayBeCalled(verdict));
  if (intercepted.length > 0 || !doubt) return { intercepted };
  const { resource } = doubt.request.target;
  const reason = `It is unknown whether ${webhook.webhook} intercepts ${resource}. ${doubt.verdict.message}`;
  return { intercepted, gap: { part: `${webhook.webhook} ${resource}`, reason } };
}

export function lockoutSeverity(snapshot: Snapshot, webhooks: readonly Webhook[]): Severity {
  return webhooks.some((webhook) => failingShare(snapshot, webhook) === 'all')
    ? 'critical'
    : 'warning';
}

/** What these findings have in common. The fix excludes the namespaces of the intercepted requests. */
export function lockoutOf(
  context: CheckContext,
  webhook: Webhook,
  intercepted: readonly AdmissionRequest[],
): Omit<Observation, 'message'> {
  const namespaces = unique(intercepted.flatMap(({ namespace }) => namespace ?? []));
  return {
    ...aboutWebhook(context, webhook),
    resources: unique(intercepted.map(({ target }) => target.api.name)),
    severity: lockoutSeverity(context.snapshot, [webhook]),
    evidence: [selectorEvidence(webhook)],
    fix: exclusionFix(context, webhook, namespaces),
  };
}

export function selectorEvidence(webhook: Webhook): Evidence {
  const value = describeSelector(webhook.namespaceSelector) || '(every namespace)';
  return { field: fieldOf(webhook, 'namespaceSelector'), value };
}
