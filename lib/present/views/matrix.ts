import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { guardsOf } from '@/lib/analysis/admission/guards';
import { failsOpen } from '@/lib/analysis/calls/callee';
import { failingShare } from '@/lib/analysis/calls/state';
import { CHECKS } from '@/lib/analysis/checks/registry';
import { worstOf, type Severity } from '@/lib/analysis/checks/severity';
import { coverageOf } from '@/lib/analysis/coverage/coverage';
import {
  applicationOfCallee,
  applicationsOf,
  type Application,
} from '@/lib/analysis/calls/application';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, wasEvaluated } from '@/lib/analysis/report/findings';
import { groupBy, unique } from '@/lib/base/collections';
import { CONFIGURATION_INPUTS, REQUIRED_INPUTS } from '@/lib/model/snapshot/inputs';
import { unknownInputs, type Snapshot, type WebhookType } from '@/lib/model/snapshot/snapshot';
import { summarize, type FindingSummary } from './finding-summary';
import { flagFilter } from './findings';
import { MATRIX_FILTERS, matrixContents } from './matrix-filter';
import { blocksOf, type MatrixBlock } from './matrix-rows';
import { namespaceChoices, type NamespaceChoices } from './namespace-choices';
import { commaList, optionalText, typesFor } from './parameters';
import { readPastedName } from './pasted-name';
import { verdictView, type VerdictView } from './verdict';
import { defineView } from './view';

export interface Tally {
  readonly flag: string;
  readonly label: string;
  readonly count: number;
  readonly severity?: Severity;
  /** Some of its checks did not run, so the count may be too low. */
  readonly incomplete: boolean;
}

export interface CatchAll extends Application {
  readonly failsOpen: boolean;
  readonly isFailing: boolean;
}

export interface MatrixView {
  readonly verdict: VerdictView;
  readonly tallies: readonly Tally[];
  readonly webhookCount: number;
  readonly resourceCount: number;
  /** The applications with a rule for every resource. */
  readonly catchAlls: readonly CatchAll[];
  readonly applications: readonly string[];
  readonly groups: readonly string[];
  readonly namespaces: NamespaceChoices;
  readonly types: readonly WebhookType[];
  readonly blocks: readonly MatrixBlock[];
  readonly rowless: readonly FindingSummary[];
  /** While this stays the same, an open page keeps its rows where they are. */
  readonly orderKey: string;
}

/** The first three are always in view. */
const TALLIES: Readonly<Record<string, string>> = {
  'match-policy-exact': 'Not Equivalent',
  names: 'Unusual names',
  ownership: 'Ownership',
  observed: 'Observed calls',
  backends: 'Backends',
  lockouts: 'Lock-outs',
  'rule-matches-nothing': 'Dead rules',
  policies: 'Policies',
  crds: 'CRDs',
};

function talliesOf(analysis: Analysis): Tally[] {
  const audit = auditOf(analysis);
  return Object.entries(TALLIES).map(([flag, label]) => {
    const belongs = flagFilter(flag);
    const findings = audit.findings.filter(
      (finding) => belongs(finding) && (!finding.accepted || finding.severity === 'critical'),
    );
    return {
      flag,
      label,
      count: findings.length,
      severity: worstOf(findings.map(({ severity }) => severity)),
      incomplete: CHECKS.some(({ id }) => belongs({ check: id }) && !wasEvaluated(audit, id)),
    };
  });
}

function catchAllsOf(snapshot: Snapshot, types: readonly WebhookType[]): CatchAll[] {
  const guards = guardsOf(snapshot)
    .filter(({ enforces, subject }) => enforces && types.includes(subject.type))
    .filter(
      ({ subject, binding }) =>
        subject.rules.some(isCatchAll) && (binding?.rules ?? []).every(isCatchAll),
    )
    .map(({ subject }) => subject);
  return [...groupBy(guards, (each) => applicationOfCallee(snapshot, each).id).values()].map(
    (own) => ({
      failsOpen: own.every(failsOpen),
      isFailing: own.some((each) => failingShare(snapshot, each)),
      ...applicationOfCallee(snapshot, own[0]),
    }),
  );
}

export const matrixView = defineView({
  parameters: { ...MATRIX_FILTERS, namespace: optionalText, open: commaList, keep: commaList },
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, { namespace, open, keep, ...filters }): MatrixView {
    const { snapshot } = analysis;
    const types = typesFor(filters.type);
    const { resources, rowless } = matrixContents(analysis, filters);
    const { subresource } = readPastedName(snapshot, filters.q);
    // A row stays on an open page after its flag has gone, to show that the fix worked.
    const kept = snapshot.resources.filter(({ name }) => keep.includes(name));
    return {
      verdict: verdictView(analysis),
      tallies: talliesOf(analysis),
      webhookCount: snapshot.webhooks.length,
      resourceCount: [...coverageOf(snapshot).values()].filter((cells) => cells.length > 0).length,
      catchAlls: catchAllsOf(snapshot, types),
      applications: applicationsOf(snapshot)
        .map(({ name }) => name)
        .sort(),
      groups: unique(snapshot.resources.map(({ group }) => group || 'core')),
      namespaces: namespaceChoices(snapshot, namespace),
      types,
      orderKey: JSON.stringify([
        snapshot.cluster.id,
        filters,
        unknownInputs(snapshot, REQUIRED_INPUTS).length,
      ]),
      rowless: rowless.map(summarize),
      blocks: blocksOf(analysis, unique([...resources, ...kept]), {
        types,
        namespace,
        isAskedFor: filters.flag ? flagFilter(filters.flag) : undefined,
        // A search for a subresource unfolds its row, and then `open` folds it.
        isUnfolded: ({ name }) => open.includes(name) !== Boolean(subresource),
      }),
    };
  },
});
