import { infoOn, isFailedCall, type ErrorReason } from '@/lib/analysis/errors/causes';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { callFailuresOf, isFailingNow } from '@/lib/analysis/evidence/call-failures';
import { healthOf, isDown } from '@/lib/analysis/health/backend';
import { clockTime } from '@/lib/base/words';
import {
  backendUrl,
  isAt,
  type Backend,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

/** How things stand now, set beside an error that may be hours old. */
export interface CurrentState {
  readonly state: 'broken' | 'recovered' | 'unknown';
  readonly message: string;
}

export function backendState(
  snapshot: Snapshot,
  backend: Backend,
  reason: ErrorReason,
): CurrentState {
  const { state, message } = healthOf(snapshot, backend);
  if (state === 'down') return { state: 'broken', message: `It is still broken. ${message}` };
  if (state === 'unknown') {
    return { state: 'unknown', message: `Whether it still fails is unknown. ${message}` };
  }
  if (reason.cause === 'connection-refused') {
    return {
      state: 'unknown',
      message: `${message} Try again. If it is still refused, the pods do not listen on the targetPort.`,
    };
  }
  return infoOn(reason).visibleAs
    ? { state: 'recovered', message: `That fault is gone. ${message} Try again.` }
    : {
        state: 'unknown',
        message: `${message} This fault does not show in the cluster's objects, so it may still be there.`,
      };
}

function observedState(snapshot: Snapshot, webhook: Webhook): CurrentState | undefined {
  const failure = callFailuresOf(snapshot).get(webhook);
  if (!failure || !isFailingNow(failure) || isDown(snapshot, webhook)) return undefined;
  return {
    state: 'broken',
    message: `It is still broken: calls last failed at ${clockTime(failure.last)}.`,
  };
}

export function webhookState(
  snapshot: Snapshot,
  webhook: Webhook,
  error: ParsedError,
): CurrentState | undefined {
  const failedClosed = isFailedCall(error.cause) || error.cause === 'condition-error';
  if (failedClosed && webhook.failurePolicy === 'Ignore') {
    return {
      state: 'recovered',
      message:
        'Its failurePolicy is Ignore now, so this failure no longer stops requests. Try again.',
    };
  }
  if (!isFailedCall(error.cause)) return undefined;
  const today = observedState(snapshot, webhook) ?? backendState(snapshot, webhook.backend, error);
  if (error.url === undefined || isAt(webhook.backend, error.url)) return today;
  const moved = `It now calls ${backendUrl(webhook.backend)}: it has changed since, or the error is from another cluster.`;
  return {
    state: today.state === 'broken' ? 'broken' : 'unknown',
    message: `${moved} ${today.message}`,
  };
}
