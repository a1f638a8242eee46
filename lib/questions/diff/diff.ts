import type { NotEvaluated } from '@/lib/analysis/checks/run';
import { isAtLeast } from '@/lib/analysis/checks/severity';
import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import { auditOf, wasEvaluated, type Finding } from '@/lib/analysis/report/findings';
import { haveWidened } from '@/lib/analysis/requirements/gap-summary';
import { groupBy, indexBy } from '@/lib/base/collections';
import { configurationKind } from '@/lib/model/snapshot/snapshot';
import type { Comparison } from './compare';
import { coverageChanges, type CoverageChanges } from './coverage-changes';
import { describeEffect, type EffectSentence } from './describe-effect';
import { effectsOf } from './effects-of';
import { canComparePolicies } from './guards';
import { knowsNamespaces } from './namespaces';
import { pendingGaps } from './pending';
import { renamesBetween, subjectKey, subjectRenamer } from './renames';

export interface Diff extends Envelope {
  readonly before: Envelope['cluster'];
  /** What was assumed, or casts doubt on the comparison. */
  readonly notes: readonly string[];
  readonly news: readonly EffectSentence[];
  readonly coverage: CoverageChanges;
  /** False if either side could not read the admission policies. */
  readonly policiesCompared: boolean;
  /** False if either side may have namespaces that were not read. */
  readonly namespacesCompared: boolean;
  readonly findings: {
    /** Includes findings that became more severe, or spread. */
    readonly new: readonly Finding[];
    readonly resolved: readonly Finding[];
    /** Seen on one side, while the other side could not run the check. */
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
  const heirs = groupBy(
    current.filter(({ id }) => !earlierIds.has(id)),
    topicOf,
  );
  return earlier.map((finding) => {
    const renamed = { ...finding, subjects: finding.subjects.map(rename) };
    if (currentIds.has(finding.id) || topicOf(renamed) === topicOf(finding)) return renamed;
    const heir = heirs.get(topicOf(renamed))?.shift();
    // An acceptance stays with the old id, so the new one would fail an audit.
    const losesAcceptance = finding.accepted && !heir?.accepted;
    return heir && !losesAcceptance ? { ...renamed, id: heir.id } : finding;
  });
}

/** A finding has one id for its root cause, so a further fault can hide behind an old id. */
function hasWorsened(previous: Finding, finding: Finding, { bypassed }: CoverageChanges): boolean {
  const [earlier, subjects] = [previous.subjects.map(subjectKey), finding.subjects.map(subjectKey)];
  const hasNewBypass = (): boolean =>
    bypassed
      .flatMap(({ webhooks }) => webhooks)
      .some(({ type, configuration: name, webhook }) =>
        subjects.includes(subjectKey({ kind: configurationKind(type), name, webhook })),
      );
  return (
    !isAtLeast(previous.severity, finding.severity) ||
    subjects.some((subject) => !earlier.includes(subject)) ||
    finding.evidence.length > previous.evidence.length ||
    haveWidened(previous.gaps, finding.gaps) ||
    (finding.check === 'match-policy-exact' && hasNewBypass())
  );
}

function gapsOnlyIn(
  gaps: readonly NotEvaluated[],
  others: readonly NotEvaluated[],
): NotEvaluated[] {
  return gaps.filter(
    ({ check, reason }) => !others.some((each) => each.check === check && each.reason === reason),
  );
}

export function diff(comparison: Comparison): Diff {
  const { before, after, notes = [] } = comparison;
  const [then, now] = [auditOf(before), auditOf(after)];
  const coverage = coverageChanges(before.snapshot, after.snapshot);
  const earlierFindings = carriedOver(then.findings, now.findings, comparison);
  const [earlier, current] = [
    indexBy(earlierFindings, ({ id }) => id),
    indexBy(now.findings, ({ id }) => id),
  ];
  const appeared = now.findings.filter((finding) => {
    const previous = earlier.get(finding.id);
    return !previous || hasWorsened(previous, finding, coverage);
  });
  const vanished = earlierFindings.filter(({ id }) => !current.has(id));

  const gaps = [
    ...now.notEvaluated,
    ...pendingGaps(after.snapshot).filter(({ check }) => wasEvaluated(now, check)),
  ];
  const newGaps = gapsOnlyIn(gaps, then.notEvaluated);
  const isNew = ({ check }: Finding): boolean => wasEvaluated(then, check);
  const isResolved = ({ check }: Finding): boolean => !newGaps.some((gap) => gap.check === check);

  return {
    ...envelopeOf(after.snapshot),
    before: envelopeOf(before.snapshot).cluster,
    notes,
    news: effectsOf(coverage, before.snapshot, after.snapshot).map(describeEffect),
    coverage,
    policiesCompared: canComparePolicies(before.snapshot, after.snapshot),
    namespacesCompared: knowsNamespaces(before.snapshot, after.snapshot),
    findings: {
      new: appeared.filter(isNew),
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
