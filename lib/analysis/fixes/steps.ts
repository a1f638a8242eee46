import { infoOn, isFailedCall, type ErrorReason } from '@/lib/analysis/errors/causes';
import { sentences } from '@/lib/base/words';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Fix } from './fix';
import { providerAdvice } from './provider-advice';

/** One way to get requests through. Steps come safest first. */
export interface Step extends Fix {
  /** `warn` makes one rule report without denying. `undo` takes back an earlier mitigation. */
  readonly action: 'cure' | 'warn' | 'fail-open' | 'exclude' | 'delete' | 'undo';
  readonly title: string;
  /** What it gives up, in a few words. Unset if it keeps all protection. */
  readonly cost?: string;
  /** A command that only reads. */
  readonly diagnose?: string;
  /** Why the command may not be the one that is wanted. */
  readonly warning?: string;
  /** For an exclusion in triage: the namespaces to choose from. */
  readonly namespaces?: readonly string[];
}

function cureTitle({ cause, detail }: ErrorReason): string {
  const onTheWay = ['unreachable', 'address-not-allowed', 'proxy-intercepted'].includes(cause);
  if (onTheWay || detail === 'wrong-server') return 'Restore the path to the backend';
  return isFailedCall(cause) || cause === 'request-timeout'
    ? 'Restore the backend'
    : 'Remove the cause';
}

export function cureStep(snapshot: Snapshot, reason: ErrorReason, diagnose?: string): Step {
  return {
    action: 'cure',
    title: cureTitle(reason),
    summary: sentences(infoOn(reason).cure, providerAdvice(snapshot, reason)),
    diagnose,
  };
}
