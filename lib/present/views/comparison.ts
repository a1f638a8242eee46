import { editsOf } from '@/lib/analysis/fixes/fix';
import { analyse, type Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, type Finding } from '@/lib/analysis/report/findings';
import { UserError } from '@/lib/base/errors';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { resourceName, WEBHOOK_TYPES } from '@/lib/model/snapshot/snapshot';
import { applyEdits } from '@/lib/questions/diff/apply-edits';
import { withScopes } from '@/lib/questions/diff/change-scope';
import type { Comparison } from '@/lib/questions/diff/compare';
import { cellKey, type CoverageChange } from '@/lib/questions/diff/coverage-changes';
import type { EffectSentence } from '@/lib/questions/diff/describe-effect';
import { diff, type Diff } from '@/lib/questions/diff/diff';
import { findingDetails, type FindingView } from './findings';
import { blocksOf, type MatrixBlock } from './matrix-rows';
import { subjectName } from './parameters';
import { defineView } from './view';

/** It carries every detail, because a finding that is not firing now has no page to link to. */
export type ComparedFinding = FindingView & { readonly isFiring: boolean };

export interface ComparisonView extends Pick<
  Diff,
  | 'notes'
  | 'leftOut'
  | 'notEvaluated'
  | 'policiesCompared'
  | 'namespacesCompared'
  | 'schemaDoubts'
  | 'refusedRemovals'
> {
  readonly caption: string;
  readonly effects: readonly EffectSentence[];
  readonly findings: Readonly<Record<keyof Diff['findings'] | 'worse', readonly ComparedFinding[]>>;
  /** The rows that change, as they are afterwards. */
  readonly blocks: readonly MatrixBlock[];
}

/** `current` is the side that is the cluster as it is now. */
export function comparisonView(
  comparison: Comparison,
  caption: string,
  current: Analysis = comparison.before,
): ComparisonView {
  const result = diff(comparison);
  const { notes, news, coverage, findings, notEvaluated, policiesCompared, namespacesCompared } =
    result;
  const { before, after } = comparison;
  const losses = withScopes([...coverage.lost, ...coverage.narrowed], before.snapshot).filter(
    ({ idle }) => idle !== 'audit-only',
  );
  const gains = withScopes([...coverage.gained, ...coverage.widened], after.snapshot).filter(
    ({ idle }) => !idle,
  );
  const keysOf = (changes: readonly CoverageChange[]): Set<string> =>
    new Set(changes.map((each) => `${cellKey(each, each.operation)} ${each.type}`));
  const [lost, gained] = [keysOf(losses), keysOf(gains)];
  const namesOf = (changes: readonly CoverageChange[]): Set<string> =>
    new Set(changes.map(({ resource, group }) => resourceName(resource, group)));
  const changed = namesOf([...losses, ...gains]);
  const changedBelow = namesOf([...losses, ...gains].filter(({ subresource }) => subresource));

  const firing = new Set(auditOf(current).findings.map(({ id }) => id));
  const compared = (finding: Finding): ComparedFinding => ({
    ...findingDetails(findings.resolved.includes(finding) ? before : after, finding),
    isFiring: firing.has(finding.id),
  });

  return {
    caption,
    notes,
    leftOut: result.leftOut,
    effects: news,
    notEvaluated,
    policiesCompared,
    namespacesCompared,
    schemaDoubts: result.schemaDoubts,
    refusedRemovals: result.refusedRemovals,
    findings: {
      new: findings.new.filter(({ wasFiring }) => !wasFiring).map(compared),
      worse: findings.new.filter(({ wasFiring }) => wasFiring).map(compared),
      resolved: findings.resolved.map(compared),
      undetermined: findings.undetermined.map(compared),
    },
    blocks: blocksOf(
      after,
      after.snapshot.resources.filter(({ name }) => changed.has(name)),
      {
        types: WEBHOOK_TYPES,
        isUnfolded: ({ name }) => changedBelow.has(name),
        changeIn: ({ target, operation }, type) => {
          const key = `${cellKey(target, operation)} ${type}`;
          if (lost.has(key)) return 'lost';
          return gained.has(key) ? 'gained' : undefined;
        },
      },
    ),
  };
}

/** What the commands of a finding's fix would do. */
export const previewView = defineView({
  parameters: { finding: subjectName },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { finding: id }): ComparisonView {
    const { fix } = auditOf(analysis).findings.find((finding) => finding.id === id) ?? {};
    if (!fix?.commands) {
      throw new UserError(`${id} is not firing now, or has no command to preview.`, 'not-found');
    }
    const after = analyse(
      applyEdits(analysis.capture, fix.commands.flatMap(editsOf)),
      analysis.settings,
    );
    return comparisonView(
      { before: analysis, after },
      `What would change if you ran the fix for ${id}`,
    );
  },
});
