// One root cause is one finding: failures that another finding explains become its evidence.
import { unique } from '@/lib/base/collections';
import { sentences } from '@/lib/base/words';
import type { Check, Subject } from './check';
import { describeBlocked, describeCalls } from './observed/failures';
import type { CheckFinding } from './run';
import { isAtLeast } from './severity';

function isSame(a: Subject, b: Subject): boolean {
  return a.kind === b.kind && a.name === b.name && (a.webhook ?? b.webhook) === b.webhook;
}

function explains(
  checks: readonly Check[],
  finding: CheckFinding,
  { cause }: CheckFinding,
): boolean {
  if (finding.failures) return false;
  if (finding.impact) return true;
  const causes: readonly string[] = checks.find(({ id }) => id === finding.check)?.explains ?? [];
  // The counters give no cause, so any fault on the path may be it.
  const isUnknown = cause === undefined || cause === 'call-failed';
  return isUnknown ? causes.length > 0 : causes.includes(cause);
}

function withEvidence(finding: CheckFinding, observed: CheckFinding): CheckFinding {
  const { failures } = observed;
  // A finding that already says what the outage does needs only the figures.
  const addition =
    finding.impact && failures
      ? sentences(describeCalls(failures), describeBlocked(failures))
      : observed.message;
  const takesOver = isAtLeast(observed.severity, finding.severity) && !finding.impact;
  return {
    ...finding,
    ...(takesOver && {
      severity: observed.severity,
      impact: observed.impact,
      cause: observed.cause,
      detail: observed.detail,
    }),
    resources: unique([...finding.resources, ...observed.resources]),
    message: sentences(finding.message, addition),
    failures,
    evidence: [...finding.evidence, ...observed.evidence],
  };
}

export function mergeExplained(
  checks: readonly Check[],
  findings: readonly CheckFinding[],
): CheckFinding[] {
  const evidenceFor = new Map<CheckFinding, CheckFinding>();
  const merged = new Set<CheckFinding>();
  for (const observed of findings.filter(({ failures }) => failures)) {
    const candidates = findings
      .filter((finding) => explains(checks, finding, observed))
      .sort((a, b) => Number(!!b.impact) - Number(!!a.impact));
    const explanations = observed.subjects.map((subject) =>
      candidates.find(({ subjects }) => subjects.some((each) => isSame(each, subject))),
    );
    if (!explanations.every((each) => each !== undefined)) continue;
    merged.add(observed);
    // Refusals come first in the order of checks, and outweigh calls that fail open.
    for (const each of explanations) if (!evidenceFor.has(each)) evidenceFor.set(each, observed);
  }
  return findings
    .filter((finding) => !merged.has(finding))
    .map((finding) => {
      const observed = evidenceFor.get(finding);
      return observed ? withEvidence(finding, observed) : finding;
    });
}
