import {
  backendOfCallee,
  failsOpen,
  hasConversion,
  isRemote,
  webhooksByName,
  webhooksInUse,
  type Callee,
} from '@/lib/analysis/calls/callee';
import { isCalledFor } from '@/lib/analysis/calls/could-refuse';
import { successAt, type CallObservation, type Source } from '@/lib/analysis/calls/observation';
import { rejectionsOf, type Rejection } from '@/lib/analysis/calls/rejections';
import { infoOn, isFailedCall } from '@/lib/analysis/errors/causes';
import { healthOf, looksHealthy } from '@/lib/analysis/health/backend';
import { paramResourceOf } from '@/lib/analysis/health/param-kind';
import { guardChangedAt } from '@/lib/analysis/ownership/last-change';
import { groupBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { lookup } from '@/lib/model/snapshot/lookup';
import { isAt, type ApiResource, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';

interface Blame {
  readonly suspects: readonly Callee[];
  /** They have changed since, as a mitigation changes them, and would now let the request pass. */
  readonly isMitigated?: boolean;
}

function blameWebhooks(snapshot: Snapshot, rejection: Rejection): Blame {
  const { webhook = '', url } = rejection.error;
  const named = webhooksByName(snapshot).get(webhook) ?? [];
  const atUrl = named.filter(({ backend }) => !url || isAt(backend, url));
  const suspects = atUrl.filter(
    (each) => !failsOpen(each) && isCalledFor(snapshot, each, rejection),
  );
  if (suspects.length > 0) return { suspects };
  const changed = (named.length > 1 ? atUrl : named).filter(
    (each) => guardChangedAt(snapshot, each) >= Date.parse(rejection.last),
  );
  return { suspects: changed, isMitigated: true };
}

function blame(snapshot: Snapshot, rejection: Rejection): Blame {
  const { cause, detail, kind = '', group, url, policy } = rejection.error;
  if (isFailedCall(cause)) return blameWebhooks(snapshot, rejection);
  if (cause === 'conversion-failed') {
    const ofKind: readonly ApiResource[] =
      lookup(snapshot).resourcesByKind.get(kind.toLowerCase()) ?? [];
    const suspects = ofKind
      .filter(hasConversion)
      .filter((api) => api.group === group && (!url || isAt(api.conversion, url)));
    return { suspects };
  }
  if (cause === 'patch-failed') {
    // The error names no webhook, and no failurePolicy covers it.
    const suspects = webhooksInUse(snapshot)
      .filter((each) => each.type === 'mutating' && isCalledFor(snapshot, each, rejection))
      .filter(({ backend }) => healthOf(snapshot, backend).faults.length === 0);
    return { suspects };
  }
  const policies = detail === 'policy-misconfigured' ? snapshot.policies : [];
  return { suspects: policies.filter((each) => each.name === policy && !failsOpen(each)) };
}

/** An error that comes of a fault in the objects has been fixed once they no longer show it. */
function isFaultGone(snapshot: Snapshot, backend: Backend, { error }: Rejection): boolean {
  const reason = error.call ?? error;
  if (!infoOn(reason).visibleAs || reason.cause === 'connection-refused') return false;
  return looksHealthy(healthOf(snapshot, backend));
}

function observe(
  snapshot: Snapshot,
  callee: Callee,
  rejection: Rejection,
  { suspects, isMitigated }: Blame,
): CallObservation[] {
  const last = Date.parse(rejection.last);
  if (rejection.progress.state === 'recovered') {
    const isProof = !isMitigated && suspects.length === 1;
    return isProof ? [{ ...successAt(last), retries: rejection.count }] : [];
  }
  const { cause, detail } = rejection.error.call ?? rejection.error;
  const failure = { suspects, first: Date.parse(rejection.first), last, refuses: true };
  // Only an unserved paramKind is reported without a binding.
  const isFixed = isRemote(callee)
    ? isFaultGone(snapshot, backendOfCallee(callee), rejection)
    : !rejection.error.binding && paramResourceOf(snapshot, callee) !== undefined;
  return [
    { type: 'failure', ...failure, reason: { cause, detail }, ...(!isMitigated && { rejection }) },
    // Both times are cut to the second, so the change may seem no later than the failure.
    ...(isMitigated ? [{ type: 'change', of: 'guard', at: last + 1 } as const] : []),
    ...(isFixed ? [{ type: 'change', of: 'backend', at: last + 1 } as const] : []),
  ];
}

const byCallee = derived((snapshot: Snapshot) =>
  groupBy(
    rejectionsOf(snapshot).flatMap((rejection) => {
      const blamed = blame(snapshot, rejection);
      return blamed.suspects.map((callee) => ({
        callee,
        observations: observe(snapshot, callee, rejection, blamed),
      }));
    }),
    ({ callee }) => callee,
  ),
);

export const fromEvents: Source = (snapshot, callee) =>
  byCallee(snapshot)
    .get(callee)
    ?.flatMap(({ observations }) => observations) ?? [];
