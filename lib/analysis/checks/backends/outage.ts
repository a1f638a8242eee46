import { endpointName } from '@/lib/analysis/admission/endpoints';
import { groupBy, unique, type NonEmpty } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { CheckContext, Observation } from '@/lib/analysis/checks/check';
import type { Severity } from '@/lib/analysis/checks/severity';
import { aboutWebhooks, fieldOf, webhookNames } from '@/lib/analysis/checks/subjects';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { showEndpoints } from '@/lib/analysis/fixes/diagnostics';
import { RESTORE, type FaultCause } from '@/lib/analysis/errors/faults';
import { healthOf } from '@/lib/analysis/health/backend';
import { isOrphaned } from '@/lib/analysis/ownership/orphans';
import {
  backendName,
  backendUrl,
  type Backend,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

export const OUTAGE_SEVERITY =
  'Critical when an affected webhook is `Fail` and matches something, else warning.';

export const OUTAGE_IMPACT =
  'Under `failurePolicy: Fail` every matching request is refused. Under `Ignore` requests pass unchecked, and nobody sees an error.';

/** What it means for requests that these webhooks cannot be called. */
export function outageOf(
  snapshot: Snapshot,
  webhooks: readonly Webhook[],
): { severity: Severity; effect: string } {
  const resourcesOf = (affected: readonly Webhook[]): string =>
    listOf(
      affected.flatMap((webhook) =>
        callsOf(snapshot, webhook).map(({ cell }) => endpointName(cell.endpoint)),
      ),
      3,
    );
  const refused = resourcesOf(webhooks.filter(({ failurePolicy }) => failurePolicy === 'Fail'));
  if (refused) {
    return { severity: 'critical', effect: `Matching requests for ${refused} are refused.` };
  }
  const unchecked = resourcesOf(webhooks);
  return {
    severity: 'warning',
    effect: unchecked
      ? `Requests for ${unchecked} pass unchecked.`
      : 'No request matches it at the moment.',
  };
}

export function backendKey(backend: Backend): string {
  return backendName(backend).replace('/', ':');
}

/** Webhooks by their backend. An orphaned configuration has a finding of its own instead. */
export function byBackend(
  snapshot: Snapshot,
  applies: (webhook: Webhook) => unknown,
): Map<string, NonEmpty<Webhook>> {
  const webhooks = snapshot.configurations
    .filter((each) => !isOrphaned(snapshot, each))
    .flatMap((each) => each.webhooks);
  return groupBy(webhooks.filter(applies), ({ backend }) => backendKey(backend));
}

/** One finding for each backend that has this fault. */
export function* outagesBy(cause: FaultCause, context: CheckContext): Iterable<Observation> {
  const { snapshot, kubectl } = context;
  const faultOf = ({ backend }: Webhook): string | undefined =>
    healthOf(snapshot, backend).faults.find((fault) => fault.cause === cause)?.message;

  for (const [key, webhooks] of byBackend(snapshot, faultOf)) {
    const { severity, effect } = outageOf(snapshot, webhooks);
    const topic = aboutWebhooks(context, key, webhooks);
    const { service } = webhooks[0].backend;
    yield {
      ...topic,
      diagnose:
        service && cause.startsWith('service') ? showEndpoints(kubectl, service) : topic.diagnose,
      severity,
      message: `${webhookNames(webhooks)} cannot be called. ${unique(webhooks.map(faultOf)).join(' ')} ${effect}`,
      evidence: webhooks.map((webhook) => ({
        field: fieldOf(webhook, 'clientConfig'),
        value: `${backendUrl(webhook.backend)}, failurePolicy ${webhook.failurePolicy}`,
      })),
      fix: { summary: RESTORE[cause] },
    };
  }
}
