import type { Remote } from '@/lib/analysis/calls/callee';
import { describeCallState, DOUBTS } from '@/lib/analysis/calls/describe';
import { callStateOf } from '@/lib/analysis/calls/state';
import { infoOn, isFailedCall, type ErrorReason } from '@/lib/analysis/errors/causes';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { clockTime } from '@/lib/base/words';
import { backendUrl, isAt, type Snapshot, type Webhook } from '@/lib/model/snapshot/snapshot';

/** How things stand now, set beside an error that may be hours old. */
export interface CurrentState {
  readonly state: 'broken' | 'recovered' | 'unknown';
  readonly message: string;
}

const unknown = (message: string): CurrentState => ({ state: 'unknown', message });

export function currentState(
  snapshot: Snapshot,
  callee: Remote,
  reason: ErrorReason,
): CurrentState {
  const { status, outage } = callStateOf(snapshot, callee);
  const message = describeCallState(snapshot, callee);
  if (status === 'down') return { state: 'broken', message: `It is still broken. ${message}` };
  if (outage) {
    const doubt = outage.doubt ? DOUBTS[outage.doubt] : "They may have been another webhook's.";
    return unknown(`Calls last failed at ${clockTime(outage.last)}. ${doubt}`);
  }
  if (status === 'unknown') {
    return unknown(`Whether it still fails is unknown. ${message}`);
  }
  if (reason.cause === 'connection-refused') {
    return unknown(
      `${message} Try again. If it is still refused, the pods do not listen on the targetPort.`,
    );
  }
  return infoOn(reason).visibleAs
    ? { state: 'recovered', message: `That fault is gone. ${message} Try again.` }
    : unknown(
        `${message} This fault does not show in the cluster's objects, so it may still be there.`,
      );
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
  const today = currentState(snapshot, webhook, error);
  if (error.url === undefined || isAt(webhook.backend, error.url)) return today;
  const moved = `It now calls ${backendUrl(webhook.backend)}: it has changed since, or the error is from another cluster.`;
  return {
    state: today.state === 'broken' ? 'broken' : 'unknown',
    message: `${moved} ${today.message}`,
  };
}
