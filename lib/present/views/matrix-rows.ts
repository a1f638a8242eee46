import { matchPolicyExact } from '@/lib/analysis/checks/matching/match-policy-exact';
import { failingShare } from '@/lib/analysis/calls/state';
import { isAmong } from '@/lib/analysis/checks/observed/failures';
import { findCheck } from '@/lib/analysis/checks/registry';
import { callsForAction, SEVERITIES, type Severity } from '@/lib/analysis/checks/severity';
import { webhooksAmong } from '@/lib/analysis/checks/subjects';
import {
  cellsIn,
  isCall,
  isEnforced,
  type Cell,
  type GuardEntry,
} from '@/lib/analysis/coverage/coverage';
import { everydayRank } from '@/lib/analysis/outcome/affected';
import { impactOn, type Impact } from '@/lib/analysis/outcome/impact';
import { bypassesIn, skippedWrites } from '@/lib/analysis/outcome/skipped-writes';
import { isByCatchAll, laneOf, type Lane } from '@/lib/analysis/outcome/lanes';
import { outcomeOf, type Outcome } from '@/lib/analysis/outcome/outcome';
import { applicationOfCallee } from '@/lib/analysis/calls/application';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Finding } from '@/lib/analysis/report/findings';
import { groupBy, sortBy, unique, uniqueBy } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { links } from '@/lib/model/links/links';
import type { Operation } from '@/lib/model/snapshot/objects';
import { sortVersions } from '@/lib/model/snapshot/releases';
import type { ApiResource, Snapshot, WebhookType } from '@/lib/model/snapshot/snapshot';
import { findingsOnResource } from './findings';

/** What a mark is drawn as. The cell's panel has the finer distinctions of a `Lane`. */
export type Shape =
  'direct' | 'equivalent' | 'conditional' | 'bypassed' | 'failing' | 'unknown' | 'none';

export interface Mark extends Lane {
  /** Unset where it follows from `state`. */
  readonly shape?: Shape;
  /** In a comparison: how it differs from before. */
  readonly change?: 'lost' | 'gained';
}

export interface MatrixCell {
  readonly storage?: true;
  readonly conversionDown?: true;
  readonly lanes: Partial<Record<WebhookType, Partial<Record<Operation, Mark>>>>;
}

/** By version. */
export type MatrixCells = Readonly<Record<string, MatrixCell>>;

export interface Flag {
  readonly check: string;
  readonly label: string;
  readonly severity: Severity | 'accepted';
}

export interface MatrixRow {
  readonly name: string;
  /** Its name, less a group that its block gives. */
  readonly label: string;
  readonly href: string;
  readonly cells: MatrixCells;
  /** The applications whose rules name it. Those that block or fail come first. */
  readonly guards: readonly { readonly name: string; readonly isFailing?: true }[];
  /** What calls for action, worst first. */
  readonly flags: readonly Flag[];
  /** Info and accepted findings, which fold into a count unless a filter asks for them. */
  readonly infoCount: number;
  readonly isAggregated?: true;
  readonly subresourceCount: number;
  /** Only for a row that is unfolded. */
  readonly subresources?: readonly { readonly name: string; readonly cells: MatrixCells }[];
}

export interface MatrixBlock {
  readonly group: string;
  readonly versions: readonly string[];
  /** Those that every row which serves them has deprecated. */
  readonly deprecated: readonly string[];
  readonly rows: readonly MatrixRow[];
}

export interface RowOptions {
  readonly types: readonly WebhookType[];
  readonly namespace?: string;
  readonly isAskedFor?: (finding: Finding) => boolean;
  readonly isUnfolded: (api: ApiResource) => boolean;
  readonly changeIn?: (cell: Cell, type: WebhookType) => Mark['change'];
}

const BUILT_IN = 'Built in';
const CALL_SHAPES = ['direct', 'equivalent', 'conditional'] as const;

/** A catch-all is named once above the matrix, and would otherwise fill every cell alike. */
const namedAmong = memoize((entries: readonly GuardEntry[]) =>
  entries.filter((entry) => isCall(entry) && isEnforced(entry) && !isByCatchAll(entry)),
);

function namedCalls({ webhooks, policies }: Cell): GuardEntry[] {
  return [...namedAmong(webhooks), ...namedAmong(policies)];
}

function markOf(snapshot: Snapshot, cell: Cell, outcome: Outcome, type: WebhookType): Mark {
  const lane = laneOf(snapshot, outcome, type);
  const { state, weak } = lane;
  if (!isCall({ role: state }) && state !== 'policy' && !(state === 'failing-open' && weak)) {
    return lane;
  }
  const calls = namedCalls(cell).filter(({ guard }) => guard.subject.type === type);
  const shape = CALL_SHAPES.find((each) => calls.some(({ role }) => role === each)) ?? 'none';
  return shape === state ? lane : { shape, ...lane };
}

function guardsOf(
  snapshot: Snapshot,
  cells: readonly Cell[],
  findings: readonly Finding[],
  { types }: RowOptions,
): MatrixRow['guards'] {
  const deniers = findings.flatMap(({ denials, impact, subjects }) =>
    denials && impact ? subjects : [],
  );
  const guards = unique(cells.flatMap(namedCalls).map(({ guard }) => guard.subject))
    .filter(({ type }) => types.includes(type))
    .map((guard) => ({
      name: applicationOfCallee(snapshot, guard).name,
      isFailing: Boolean(failingShare(snapshot, guard)) || isAmong(deniers, guard) || undefined,
    }));
  return uniqueBy(
    sortBy(guards, ({ name, isFailing }) => `${Number(!isFailing)} ${name}`),
    ({ name }) => name,
  );
}

function matrixCells(
  snapshot: Snapshot,
  cells: readonly Cell[],
  { types, changeIn }: RowOptions,
): MatrixCells {
  const byVersion = [...groupBy(cells, ({ target }) => target.version)].map(
    ([version, operations]) => {
      const { target } = operations[0];
      const judged = operations.map((cell) => ({ cell, outcome: outcomeOf(snapshot, cell) }));
      const marksOf = (type: WebhookType): Partial<Record<Operation, Mark>> =>
        Object.fromEntries(
          judged.map(({ cell, outcome }) => [
            cell.operation,
            { change: changeIn?.(cell, type), ...markOf(snapshot, cell, outcome, type) },
          ]),
        );
      const conversionDown = judged.some(({ outcome }) =>
        outcome.refusals.some(({ cause }) => cause === 'conversion'),
      );
      const isStored =
        !target.subresource &&
        target.api.versions.length > 1 &&
        target.api.versions.some(({ name, storage }) => storage && name === version);
      const cell: MatrixCell = {
        lanes: Object.fromEntries(types.map((type) => [type, marksOf(type)])),
        ...(isStored && { storage: true }),
        ...(conversionDown && { conversionDown }),
      };
      return [version, cell] as const;
    },
  );
  return Object.fromEntries(byVersion);
}

const IMPACT_LABELS: Record<Impact, string> = {
  refused: 'refusing requests',
  unchecked: 'passing unchecked',
};

/** An outage may refuse the requests of one row and let those of the next pass. */
function flagOf(snapshot: Snapshot, cells: readonly Cell[], finding: Finding): Flag {
  const { check, severity, subjects } = finding;
  // Accepting a risk does not hide that it has come true.
  const accepted = finding.accepted && severity !== 'critical';
  const flag = findCheck(check)?.flag ?? check;
  const skipped = check === matchPolicyExact.id && skippedWrites(snapshot, bypassesIn(cells));
  if (skipped) {
    return {
      check,
      label: `${flag} · ${skipped.writes} skipped`,
      severity: accepted ? 'accepted' : severity,
    };
  }
  const webhooks = finding.impact && new Set(webhooksAmong(snapshot, subjects));
  if (!webhooks?.size) return { check, label: flag, severity: accepted ? 'accepted' : severity };
  const impact = impactOn(snapshot, cells, webhooks);
  const severityHere = impact === 'refused' ? severity : 'warning';
  return {
    check,
    label: impact && check !== 'failing-open' ? `${flag} · ${IMPACT_LABELS[impact]}` : flag,
    severity: accepted ? 'accepted' : severityHere,
  };
}

function rankOf(flag: Flag | undefined): number {
  const rank = SEVERITIES.findIndex((severity) => severity === flag?.severity);
  return rank < 0 ? SEVERITIES.length : rank;
}

/** Built-in resources that serve only v1 share a block, which saves a heading for each group. */
function groupOf({ origin, group, versions }: ApiResource): string {
  const isPlain = origin === 'built-in' && versions.every(({ name }) => name === 'v1');
  return isPlain ? BUILT_IN : group || 'core';
}

function rowOf(analysis: Analysis, api: ApiResource, options: RowOptions): MatrixRow {
  const { snapshot } = analysis;
  const allCells = cellsIn(snapshot, api, options.namespace);
  const bySubresource = groupBy(allCells, ({ target }) => target.subresource);
  const subresources = [...bySubresource].filter(([name]) => name);
  const findings = findingsOnResource(analysis, api.name);
  const shown = findings.filter(
    (finding) =>
      callsForAction(finding) || finding.severity === 'critical' || options.isAskedFor?.(finding),
  );
  const flags = shown
    .map((finding) => flagOf(snapshot, allCells, finding))
    .sort((a, b) => rankOf(a) - rankOf(b));
  return {
    name: api.name,
    label: groupOf(api) === BUILT_IN ? api.name : api.plural,
    href: links.resource(api.name, undefined, options.namespace),
    cells: matrixCells(snapshot, bySubresource.get('') ?? [], options),
    guards: guardsOf(snapshot, allCells, findings, options),
    flags: uniqueBy(flags, ({ check }) => check),
    infoCount: findings.length - shown.length,
    isAggregated: api.origin === 'aggregated' || undefined,
    subresourceCount: subresources.length,
    subresources: options.isUnfolded(api)
      ? subresources.map(([name, cells]) => ({
          name,
          cells: matrixCells(snapshot, cells, options),
        }))
      : undefined,
  };
}

/** Critical findings first, then the resources that everyone writes, then the other findings. */
function compareRows(a: MatrixRow, b: MatrixRow): number {
  const isCritical = ({ flags }: MatrixRow): number => Number(flags[0]?.severity === 'critical');
  return (
    isCritical(b) - isCritical(a) ||
    everydayRank(a.name) - everydayRank(b.name) ||
    rankOf(a.flags[0]) - rankOf(b.flags[0])
  );
}

/** One block per API group. A row that comes early brings its block along. */
export function blocksOf(
  analysis: Analysis,
  resources: readonly ApiResource[],
  options: RowOptions,
): MatrixBlock[] {
  const rows = resources
    .map((api) => ({ api, row: rowOf(analysis, api, options) }))
    .sort((a, b) => compareRows(a.row, b.row));
  return [...groupBy(rows, ({ api }) => groupOf(api))].map(([group, members]) => {
    const served = members.flatMap(({ api }) => api.versions.filter((each) => each.served));
    const versions = sortVersions(served.map(({ name }) => name));
    return {
      group,
      versions,
      deprecated: versions.filter((version) =>
        served.every(({ name, deprecated }) => name !== version || deprecated),
      ),
      rows: members.map(({ row }) => row),
    };
  });
}
