import { analyse } from '@/lib/analysis/report/analysis';
import { auditOf } from '@/lib/analysis/report/findings';
import { UserError } from '@/lib/base/errors';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { resourceName, WEBHOOK_TYPES } from '@/lib/model/snapshot/snapshot';
import { applyEdits } from '@/lib/questions/diff/apply-edits';
import type { Comparison } from '@/lib/questions/diff/compare';
import { cellKey, type CoverageChange } from '@/lib/questions/diff/coverage-changes';
import { diff, type Diff } from '@/lib/questions/diff/diff';
import type { EffectSentence } from '@/lib/questions/diff/describe-effect';
import { summarize, type FindingSummary } from './findings';
import { blocksOf, type MatrixBlock } from './matrix-rows';
import { subjectName } from './parameters';
import { defineView } from './view';

export interface ComparisonView extends Pick<Diff, 'notEvaluated' | 'policiesCompared'> {
  readonly caption: string;
  readonly effects: readonly EffectSentence[];
  readonly findings: Readonly<
    Record<'new' | 'resolved' | 'undetermined', readonly FindingSummary[]>
  >;
  /** The rows that change, as they are afterwards. */
  readonly blocks: readonly MatrixBlock[];
}

export function comparisonView(comparison: Comparison, caption: string): ComparisonView {
  const { news, coverage, findings, notEvaluated, policiesCompared } = diff(comparison);
  const losses = [...coverage.lost, ...coverage.narrowed];
  const gains = [...coverage.gained, ...coverage.widened];
  const keysOf = (changes: readonly CoverageChange[]): Set<string> =>
    new Set(changes.map((each) => `${cellKey(each, each.operation)} ${each.type}`));
  const [lost, gained] = [keysOf(losses), keysOf(gains)];
  const namesOf = (changes: readonly CoverageChange[]): Set<string> =>
    new Set(changes.map(({ resource, group }) => resourceName(resource, group)));
  const changed = namesOf([...losses, ...gains]);
  const changedBelow = namesOf([...losses, ...gains].filter(({ subresource }) => subresource));

  const { after } = comparison;
  return {
    caption,
    effects: news,
    notEvaluated,
    policiesCompared,
    findings: {
      new: findings.new.map(summarize),
      resolved: findings.resolved.map(summarize),
      undetermined: findings.undetermined.map(summarize),
    },
    blocks: blocksOf(
      after,
      after.snapshot.resources.filter(({ name }) => changed.has(name)),
      {
        types: WEBHOOK_TYPES,
        isUnfolded: ({ name }) => changedBelow.has(name),
        changeIn: ({ endpoint, operation }, type) => {
          const key = `${cellKey(endpoint, operation)} ${type}`;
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
      applyEdits(
        analysis.capture,
        fix.commands.map(({ edit }) => edit),
      ),
      analysis.settings,
    );
    return comparisonView(
      { before: analysis, after },
      `What would change if you ran the fix for ${id}`,
    );
  },
});
