import { webhooksInUse } from '@/lib/analysis/calls/callee';
import { maySelectNamespace } from '@/lib/analysis/calls/could-refuse';
import { callStateOf } from '@/lib/analysis/calls/state';
import { callsOf, reachOf, type Reach } from '@/lib/analysis/coverage/coverage';
import { infoOn, isFailedCall, type Cause } from '@/lib/analysis/errors/causes';
import { resourceOf } from '@/lib/analysis/errors/failed-request';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { squeeze } from '@/lib/analysis/errors/pasted-text';
import { hasFault } from '@/lib/analysis/health/backend';
import type { Operation } from '@/lib/model/snapshot/objects';
import { isAt, type ApiResource, type Snapshot, type Webhook } from '@/lib/model/snapshot/snapshot';

export interface Suspects {
  /** Likeliest first. */
  readonly webhooks: readonly Webhook[];
  /** Whether the error leaves no doubt about the first. */
  readonly certain: boolean;
}

/** These errors also occur with no webhook involved, so even a lone suspect may be innocent. */
const MAY_BE_NO_WEBHOOK: readonly Cause[] = [
  'request-timeout',
  'immutable-field-mutated',
  'mutation-made-invalid',
  'pod-security-denied',
  'security-constraint-denied',
  'quota-denied',
];

export function mayBeNoWebhook({ cause }: ParsedError): boolean {
  return MAY_BE_NO_WEBHOOK.includes(cause);
}

function podMutators(snapshot: Snapshot, operation: Operation): Webhook[] {
  const isPodWrite = ({ cell }: Reach): boolean =>
    cell.operation === operation && cell.target.api.name === 'pods' && !cell.target.subresource;
  return snapshot.webhooks.filter(
    (webhook) => webhook.type === 'mutating' && callsOf(snapshot, webhook).some(isPodWrite),
  );
}

/** A quota may also refuse other kinds, and then no pod's mutator is to blame. */
function mayChangePod(snapshot: Snapshot, { request }: ParsedError): Webhook[] {
  const resource = resourceOf(snapshot, request)?.name ?? 'pods';
  if (resource !== 'pods') return [];
  return podMutators(snapshot, 'CREATE').filter((each) =>
    maySelectNamespace(snapshot, each, request.namespace),
  );
}

function possibleSuspects(snapshot: Snapshot, error: ParsedError): Webhook[] {
  const isOfType = ({ type }: Webhook): boolean => type === (error.type?.toLowerCase() ?? type);
  const webhooks = snapshot.webhooks.filter(isOfType);
  const inUse = webhooksInUse(snapshot).filter(isOfType);
  // Quotes get doubled on the way, and `|` or `>` at the start of a line is taken for a margin.
  const bare = (text: string): string => squeeze(text).replace(/["'|>]/g, '');
  switch (error.cause) {
    case 'condition-error':
      return webhooks.filter(({ matchConditions }) =>
        matchConditions.some(({ expression }) => bare(expression) === bare(error.expression ?? '')),
      );
    case 'patch-failed':
      return inUse.filter(({ type }) => type === 'mutating');
    case 'immutable-field-mutated':
      return podMutators(snapshot, 'UPDATE');
    case 'mutation-made-invalid':
    case 'pod-security-denied':
    case 'security-constraint-denied':
    case 'quota-denied':
      return mayChangePod(snapshot, error);
    case 'patch-not-allowed':
      return webhooks.filter(
        ({ type, webhook }) => type === 'mutating' && webhook === error.webhook,
      );
    case 'request-timeout':
      return inUse;
    default:
      return webhooks.filter(({ webhook }) => webhook === error.webhook);
  }
}

/** How well today's state fits the error. It orders suspects, and never rules one out. */
function likelihood(snapshot: Snapshot, webhook: Webhook, error: ParsedError): number {
  const { cause } = error;
  const failsClosed = Number(webhook.failurePolicy === 'Fail');
  const isDown = Number(callStateOf(snapshot, webhook).status === 'down');
  if (isFailedCall(cause)) {
    return (
      4 * Number(hasFault(snapshot, webhook.backend, infoOn(error).visibleAs)) +
      2 * failsClosed +
      isDown
    );
  }
  if (cause === 'condition-error') return failsClosed;
  if (cause === 'request-timeout') return 2 * webhook.timeoutSeconds + isDown;
  if (cause === 'dry-run-unsupported') return Number(!webhook.sideEffects.startsWith('None'));
  if (cause === 'patch-failed' && callStateOf(snapshot, webhook).outage?.reason?.cause === cause) {
    return 1;
  }
  // A backend that is down neither patches nor denies, and most denials come from validators.
  return Number(cause === 'denied' && webhook.type === 'validating') - 2 * isDown;
}

export function suspectsFor(
  snapshot: Snapshot,
  error: ParsedError,
  resource?: ApiResource,
): Suspects {
  const narrow = (list: Webhook[], fits: (webhook: Webhook) => boolean): Webhook[] =>
    list.some(fits) ? list.filter(fits) : list;
  const byUrl = narrow(
    possibleSuspects(snapshot, error),
    ({ backend, configuration }) =>
      configuration === error.configuration || isAt(backend, error.url ?? ''),
  );
  const fitting = narrow(byUrl, (webhook) =>
    reachOf(snapshot, webhook).some(({ cell }) => cell.target.api === resource),
  );
  return {
    webhooks: fitting.sort(
      (a, b) => likelihood(snapshot, b, error) - likelihood(snapshot, a, error),
    ),
    certain: fitting.length === 1 && !mayBeNoWebhook(error),
  };
}
