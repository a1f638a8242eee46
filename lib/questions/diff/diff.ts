import { indexBy } from '@/lib/base/collections';
import type { Subject } from '@/lib/analysis/checks/check';
import type { NotEvaluated } from '@/lib/analysis/checks/run';
import { isAtLeast } from '@/lib/analysis/checks/severity';
import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import { auditOf, wasEvaluated, type Finding } from '@/lib/analysis/report/findings';
import { configurationKind } from '@/lib/model/snapshot/snapshot';
import type { Comparison } from './compare';
import { canComparePolicies, coverageChanges, type CoverageChanges } from './coverage-changes';
import { describeEffect, type EffectSentence } from './describe-effect';
import { effectsOf } from './effects-of';
import { pendingGaps } from './pending';

export interface Diff extends Envelope {
  readonly before: Envelope['cluster'];
  readonly news: readonly EffectSentence[];
  readonly coverage: CoverageChanges;
  /** False if either side could not read the admission policies. */
  readonly policiesCompared: boolean;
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

function subjectKey({ kind, name, webhook }: Subject): string {
  return [kind, name, webhook].join(' ');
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

export function diff({ before, after }: Comparison): Diff {
  const [then, now] = [auditOf(before), auditOf(after)];
  const coverage = coverageChanges(before.snapshot, after.snapshot);
  const [earlier, current] = [
    indexBy(then.findings, ({ id }) => id),
    indexBy(now.findings, ({ id }) => id),
  ];
  const appeared = now.findings.filter((finding) => {
    const previous = earlier.get(finding.id);
    return !previous || hasWorsened(previous, finding, coverage);
  });
  const vanished = then.findings.filter(({ id }) => !current.has(id));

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
    news: effectsOf(coverage, before.snapshot, after.snapshot).map(describeEffect),
    coverage,
    policiesCompared: canComparePolicies(before.snapshot, after.snapshot),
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
