// Lock-outs that are reported only where no broader one is: fixing that one comes first.
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import type { Check, CheckContext, Evidence, Observation } from '@/lib/analysis/checks/check';
import { runChecks } from '@/lib/analysis/checks/run';
import { webhooksAmong } from '@/lib/analysis/checks/subjects';
import { isCall, webhookCells } from '@/lib/analysis/coverage/coverage';
import { unique } from '@/lib/base/collections';
import type { Webhook } from '@/lib/model/snapshot/snapshot';
import { blocksOwnPods } from './blocks-own-pods';
import { blocksSystemNamespace } from './blocks-system-namespace';
import { interceptsControlPlane } from './intercepts-control-plane';
import { LOCKOUT_SEVERITY, lockoutOf } from './probes';

const BROAD_LOCKOUTS = [blocksOwnPods, blocksSystemNamespace, interceptsControlPlane];

export const NARROW_LOCKOUT_SEVERITY = `${LOCKOUT_SEVERITY} It is left out while \`blocks-own-pods\`, \`blocks-system-namespace\` or \`intercepts-control-plane\` reports the same webhook.`;

/** The results of checks are remembered, so they do not run a second time. */
function reportedBy(checks: readonly Check[], context: CheckContext): Set<Webhook> {
  const { findings } = runChecks(checks, context);
  return new Set(findings.flatMap(({ subjects }) => webhooksAmong(context.snapshot, subjects)));
}

/** The `Fail` webhooks that may be called for these resources, and that no broad lock-out names. */
export function suspectsFor(context: CheckContext, resources: readonly string[]): Webhook[] {
  const entries = webhookCells(context.snapshot)
    .filter(({ target }) => resources.includes(target.api.name))
    .flatMap((cell) => cell.webhooks);
  const suspects = unique(entries.filter(isCall).map(({ webhook }) => webhook)).filter(
    ({ failurePolicy }) => failurePolicy === 'Fail',
  );
  if (suspects.length === 0) return [];
  const reported = reportedBy(BROAD_LOCKOUTS, context);
  return suspects.filter((each) => !reported.has(each));
}

interface Lockout {
  readonly message: string;
  readonly faults?: Observation['faults'];
  readonly evidence?: readonly Evidence[];
  /** If one of these reports the same webhook, it must be fixed first, and this one stays a warning. */
  readonly graver?: readonly Check[];
}

export function lockout(
  context: CheckContext,
  webhook: Webhook,
  intercepted: readonly AdmissionRequest[],
  { evidence = [], graver = [], ...own }: Lockout,
): Observation {
  const common = lockoutOf(context, webhook, intercepted);
  const isGravest = common.severity === 'critical' && !reportedBy(graver, context).has(webhook);
  return {
    ...common,
    severity: isGravest ? 'critical' : 'warning',
    ...own,
    evidence: [...common.evidence, ...evidence],
  };
}
