import { isBackendDown } from '@/lib/analysis/calls/state';
import { findCheck } from '@/lib/analysis/checks/registry';
import type { NotEvaluated } from '@/lib/analysis/checks/run';
import { subjectKey, webhooksAmong } from '@/lib/analysis/checks/subjects';
import { hasWorsened } from '@/lib/analysis/checks/worsening';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, wasEvaluated, type Finding } from '@/lib/analysis/report/findings';
import { groupBy, indexBy } from '@/lib/base/collections';
import type { Comparison } from './compare';
import { pendingGaps } from './pending';
import { renamesBetween, subjectRenamer } from './renames';

export interface NewFinding extends Finding {
  /** It is no new one, but has become more severe or has spread. */
  readonly wasFiring?: true;
}

export interface FindingChanges {
  readonly findings: {
    readonly new: readonly NewFinding[];
    readonly resolved: readonly Finding[];
    /** Seen on one side, while the other side could not run the check, or had no counters. */
    readonly undetermined: readonly Finding[];
  };
  /** What could not be judged afterwards, then what could not be judged only before. */
  readonly notEvaluated: readonly NotEvaluated[];
}

/** An id holds names, so it does not survive a rename. The finding does, and gets the new id. */
function carriedOver(
  earlier: readonly Finding[],
  current: readonly Finding[],
  { before, after }: Comparison,
): readonly Finding[] {
  const renames = renamesBetween(before.snapshot, after.snapshot);
  if (renames.size === 0) return earlier;
  const rename = subjectRenamer(renames, after.snapshot);
  const topicOf = ({ check, subjects }: Finding): string =>
    [check, ...subjects.map(subjectKey).sort()].join();
  const [earlierIds, currentIds] = [
    indexBy(earlier, ({ id }) => id),
    indexBy(current, ({ id }) => id),
  ];
  const successors = groupBy(
    current.filter(({ id }) => !earlierIds.has(id)),
    topicOf,
  );
  return earlier.map((finding) => {
    const renamed = { ...finding, subjects: finding.subjects.map(rename) };
    if (currentIds.has(finding.id) || topicOf(renamed) === topicOf(finding)) return renamed;
    const successor = successors.get(topicOf(renamed))?.shift();
    // An acceptance stays with the old id, so the new one would fail an audit.
    const losesAcceptance = finding.accepted && !successor?.accepted;
    return successor && !losesAcceptance ? { ...renamed, id: successor.id } : finding;
  });
}

/**
 * Whether a finding would be missing, or milder, on a side that did not read the counters.
 * `counterpart` is what that side has of it.
 */
function isHiddenFrom(
  { snapshot }: Analysis,
  { check, failures }: Finding,
  counterpart?: Finding,
): boolean {
  const isOnlyCounted = failures?.counts && failures.blocked.length === 0;
  if (!isOnlyCounted || snapshot.traffic?.state === 'synced') return false;
  return counterpart ? !counterpart.impact : findCheck(check)?.family === 'observed';
}

/** A warning that reads a backend's Service or pods falls silent when they die. That does not resolve it. */
function isMaskedByOutage({ before, after }: Comparison, { check, subjects }: Finding): boolean {
  if (!findCheck(check)?.inputs.includes('services')) return false;
  return webhooksAmong(after.snapshot, subjects).some(
    ({ backend }) =>
      isBackendDown(after.snapshot, backend) && !isBackendDown(before.snapshot, backend),
  );
}

export function findingChanges(comparison: Comparison): FindingChanges {
  const { before, after } = comparison;
  const [then, now] = [auditOf(before), auditOf(after)];
  const earlierFindings = carriedOver(then.findings, now.findings, comparison);
  const [earlier, current] = [
    indexBy(earlierFindings, ({ id }) => id),
    indexBy(now.findings, ({ id }) => id),
  ];
  const appeared = now.findings.filter((finding) => {
    const previous = earlier.get(finding.id);
    return !previous || hasWorsened(finding, previous);
  });
  const vanished = earlierFindings.filter(
    (finding) => !current.has(finding.id) && !isMaskedByOutage(comparison, finding),
  );

  const gaps = [
    ...now.notEvaluated,
    ...pendingGaps(after.snapshot).filter(({ check }) => wasEvaluated(now, check)),
  ];
  const newGaps = gaps.filter(
    ({ check, part }) =>
      !then.notEvaluated.some((each) => each.check === check && each.part === part),
  );
  const isNew = (finding: Finding): boolean =>
    wasEvaluated(then, finding.check) && !isHiddenFrom(before, finding, earlier.get(finding.id));
  const isResolved = (finding: Finding): boolean =>
    !newGaps.some(({ check }) => check === finding.check) && !isHiddenFrom(after, finding);

  return {
    findings: {
      new: appeared
        .filter(isNew)
        .map((each) => (earlier.has(each.id) ? { ...each, wasFiring: true } : each)),
      resolved: vanished.filter(isResolved),
      undetermined: [
        ...appeared.filter((finding) => !isNew(finding)),
        ...vanished.filter((finding) => !isResolved(finding)),
      ],
    },
    notEvaluated: [
      ...gaps,
      ...then.notEvaluated
        .filter(({ check, partial }) => !partial && wasEvaluated(now, check))
        .map((gap) => ({ ...gap, reason: `On the earlier side: ${gap.reason}` })),
    ],
  };
}
