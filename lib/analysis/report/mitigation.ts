// The steps that let requests through while the cause of these findings remains.
import { policyGuards, type PolicyGuard } from '@/lib/analysis/admission/guards';
import { callStateOf } from '@/lib/analysis/calls/state';
import type { CheckFinding, ObservedDenials, Subject } from '@/lib/analysis/checks/check';
import { isAmong } from '@/lib/analysis/checks/observed/failures';
import { webhooksAmong } from '@/lib/analysis/checks/subjects';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { mitigationSteps, type Obstacles } from '@/lib/analysis/fixes/mitigations';
import { engineObjectsOf } from '@/lib/analysis/fixes/policy-steps';
import type { Step } from '@/lib/analysis/fixes/steps';
import { deadlockedNamespace, exclusionStep } from '@/lib/analysis/fixes/webhook-steps';
import { unique } from '@/lib/base/collections';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** Beyond these, failing open is the better step. */
const MAX_NAMESPACES = 20;

/** An Event may name a namespace that does not exist, and that text must not reach a selector. */
function existing(snapshot: Snapshot, names: readonly (string | undefined)[]): string[] {
  const { namespaces } = lookup(snapshot);
  return unique(names.flatMap((name) => (name && namespaces.has(name) ? name : []))).slice(
    0,
    MAX_NAMESPACES,
  );
}

function obstaclesOfDenial(
  context: FixContext,
  subjects: readonly Subject[],
  denials: ObservedDenials,
): Obstacles {
  const { snapshot } = context;
  const isSubject = ({ subject, binding }: PolicyGuard): boolean =>
    isAmong(subjects, subject) &&
    subjects.some(({ kind, name }) => kind.endsWith('Binding') && name === binding.name);
  const namespaces = existing(snapshot, denials.namespaces);
  const [webhook, other] = webhooksAmong(snapshot, subjects);
  return {
    bindings: snapshot.policies.flatMap(policyGuards).filter(isSubject),
    engineObjects: denials.engine && engineObjectsOf(denials.engine, namespaces[0]),
    // Of several suspects most are innocent, and excluding them would do harm and cure nothing.
    webhooks: webhook && !other ? [{ webhook, cause: 'denied' }] : [],
    exclude: (webhooks) => exclusionStep(context, webhooks, namespaces),
  };
}

function obstaclesOfFailures(context: FixContext, findings: readonly CheckFinding[]): Obstacles {
  const { snapshot } = context;
  const subjects = findings.flatMap((finding) => finding.subjects);
  const tried = findings.flatMap(({ failures }) => failures?.namespaces ?? []);
  return {
    policies: snapshot.policies.filter((policy) => isAmong(subjects, policy)),
    webhooks: findings
      .flatMap((finding) => webhooksAmong(snapshot, finding.subjects))
      .flatMap((webhook) => {
        const { share, refuses, outage } = callStateOf(snapshot, webhook);
        const cause = outage?.reason?.cause ?? 'call-failed';
        return share && refuses ? { webhook, cause } : [];
      }),
    exclude: (webhooks) => {
      const deadlocked = webhooks.map((webhook) => deadlockedNamespace(snapshot, webhook));
      return exclusionStep(context, webhooks, existing(snapshot, [...deadlocked, ...tried]));
    },
  };
}

/** Safest first. Empty unless requests are refused and some step would change that. */
export function mitigationOf(context: FixContext, findings: readonly CheckFinding[]): Step[] {
  const refusing = findings.filter(({ impact }) => impact === 'refused');
  if (refusing.length === 0) return [];
  const failures = refusing.filter(({ denials }) => !denials);
  return [
    ...refusing.flatMap(({ subjects, denials }) =>
      denials ? obstaclesOfDenial(context, subjects, denials) : [],
    ),
    obstaclesOfFailures(context, failures),
  ].flatMap((obstacles) => mitigationSteps(context, obstacles));
}
