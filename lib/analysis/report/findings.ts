import type { CheckFinding } from '@/lib/analysis/checks/check';
import { CHECKS } from '@/lib/analysis/checks/registry';
import { runChecks, type NotEvaluated } from '@/lib/analysis/checks/run';
import type { Step } from '@/lib/analysis/fixes/steps';
import { indexBy, own } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { hasExpired, type Acceptance, type Config } from '@/lib/model/config/config';
import { links } from '@/lib/model/links/links';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { linkTo, onsetOfFailures, type Analysis } from './analysis';
import { mitigationOf } from './mitigation';
import { assignmentOf, type Assignment } from './teams';

export interface Finding extends CheckFinding, Assignment {
  readonly link: string;
  /** From when it has been firing. Only a server knows. */
  readonly since?: string;
  /** `since` is when Hookscope first could look. It began at some time before. */
  readonly beganUnseen?: true;
  /** Mitigations that let requests through until `fix` is done, safest first. */
  readonly wayOut?: readonly Step[];
  /** The team's own runbook, from `hookscope.yaml`. */
  readonly runbook?: string;
  readonly accepted?: Omit<Acceptance, 'finding'>;
  readonly location?: { readonly file: string; readonly line: number };
}

export interface StaleAcceptance {
  readonly finding: string;
  readonly problem: 'expired' | 'unmatched';
  readonly message: string;
}

export interface Audit {
  readonly findings: readonly Finding[];
  readonly notEvaluated: readonly NotEvaluated[];
  readonly staleAcceptances: readonly StaleAcceptance[];
}

export function checkIdOf(findingId: string): string {
  return findingId.split(':', 1)[0] ?? '';
}

/** Whether a check ran, so that a finding of its that is missing is really not firing. */
export function wasEvaluated(
  { notEvaluated }: Pick<Audit, 'notEvaluated'>,
  check: string,
): boolean {
  return !notEvaluated.some((each) => each.check === check && !each.partial);
}

function locationOf(
  { subjects: [subject] }: CheckFinding,
  { origins }: Snapshot,
): Finding['location'] {
  const origin = subject && own(origins, `${subject.kind}/${subject.name}`);
  return (
    origin && {
      file: origin.file,
      line: own(origin.webhookLines, subject.webhook ?? '') ?? origin.line,
    }
  );
}

function runbookOf({ check, subjects }: CheckFinding, { runbooks }: Config): string | undefined {
  return (
    subjects.map(({ webhook }) => own(runbooks.webhooks, webhook ?? '')).find(Boolean) ??
    own(runbooks.checks, check)
  );
}

/** A failed call that was written down before Hookscope saw the finding dates it better. */
function sinceOf(
  finding: CheckFinding,
  { onsetOf, snapshot }: Analysis,
): Pick<Finding, 'since' | 'beganUnseen'> {
  const onset = onsetOf?.(finding);
  if (!onset) return {};
  const failed = finding.failures && onsetOfFailures(snapshot, finding.failures);
  const { from, beganUnseen } =
    failed && Date.parse(failed.from) < Date.parse(onset.from) ? failed : onset;
  return { since: from, beganUnseen };
}

function staleAcceptances(
  { config, snapshot }: Analysis,
  audit: Omit<Audit, 'staleAcceptances'>,
): StaleAcceptance[] {
  const firing = new Set(audit.findings.map(({ id }) => id));
  return config.accepted.flatMap((acceptance): StaleAcceptance | [] => {
    const { finding, expires } = acceptance;
    const lead = `The acceptance of ${finding}`;
    if (hasExpired(acceptance, snapshot.cluster.observedAt)) {
      return { finding, problem: 'expired', message: `${lead} expired on ${expires}.` };
    }
    if (firing.has(finding) || !wasEvaluated(audit, checkIdOf(finding))) return [];
    return { finding, problem: 'unmatched', message: `${lead} matches no finding.` };
  });
}

export const auditOf = memoize((analysis: Analysis): Audit => {
  const { snapshot, config } = analysis;
  const results = runChecks(CHECKS, analysis);
  const acceptances = indexBy(
    config.accepted.filter((each) => !hasExpired(each, snapshot.cluster.observedAt)),
    ({ finding }) => finding,
  );
  const findings = results.findings.map((finding): Finding => {
    const { id, ...found } = finding;
    const acceptance = acceptances.get(id);
    const steps = mitigationOf(analysis, [finding]);
    return {
      id,
      ...found,
      ...sinceOf(finding, analysis),
      ...assignmentOf(finding.subjects, analysis),
      link: linkTo(analysis, links.finding(id)),
      wayOut: steps.length > 0 ? steps : undefined,
      runbook: runbookOf(finding, config),
      accepted: acceptance && { reason: acceptance.reason, expires: acceptance.expires },
      location: locationOf(finding, snapshot),
    };
  });
  const audit = { findings, notEvaluated: results.notEvaluated };
  return { ...audit, staleAcceptances: staleAcceptances(analysis, audit) };
});
