import type { Subject } from '@/lib/analysis/checks/check';
import { findCheck } from '@/lib/analysis/checks/registry';
import { SEVERITIES, type Severity } from '@/lib/analysis/checks/severity';
import { isAbout } from '@/lib/analysis/checks/subjects';
import { cellsIn, isCall, type Cell } from '@/lib/analysis/coverage/coverage';
import { impactOn, type Impact } from '@/lib/analysis/outcome/impact';
import { laneOf, type Lane } from '@/lib/analysis/outcome/lanes';
import { outcomeOf } from '@/lib/analysis/outcome/outcome';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Finding } from '@/lib/analysis/report/findings';
import { groupBy, sortBy, unique, uniqueBy } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import type { Operation } from '@/lib/model/snapshot/objects';
import type { ApiResource, Snapshot, Webhook, WebhookType } from '@/lib/model/snapshot/snapshot';
import { findingsOnResource } from './findings';

export interface Mark extends Lane {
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
  readonly plural: string;
  readonly cells: MatrixCells;
  readonly flags: readonly Flag[];
  readonly note?: 'conversion webhook' | 'aggregated API';
  readonly subresourceCount: number;
  readonly guardedSubresources: number;
  /** Only for a row that is unfolded. */
  readonly subresources?: readonly { readonly name: string; readonly cells: MatrixCells }[];
}

export interface MatrixBlock {
  readonly group: string;
  readonly versions: readonly string[];
  readonly rows: readonly MatrixRow[];
}

export interface RowOptions {
  readonly types: readonly WebhookType[];
  readonly namespace?: string;
  readonly isUnfolded: (api: ApiResource) => boolean;
  readonly changeIn?: (cell: Cell, type: WebhookType) => Mark['change'];
}

/** Oldest first: v1alpha2, v1beta1, v1, v2beta1, v2. */
export function sortVersions(versions: Iterable<string>): string[] {
  return sortBy(unique(versions), (version) =>
    version.replace(/^(v\d+)$/, '$1z').replace(/\d+/g, (digits) => digits.padStart(6, '0')),
  );
}

function matrixCells(
  snapshot: Snapshot,
  cells: readonly Cell[],
  { types, changeIn }: RowOptions,
): MatrixCells {
  const byVersion = [...groupBy(cells, ({ endpoint }) => endpoint.version)].map(
    ([version, operations]) => {
      const { endpoint } = operations[0];
      const judged = operations.map((cell) => ({ cell, outcome: outcomeOf(snapshot, cell) }));
      const marksOf = (type: WebhookType): Partial<Record<Operation, Mark>> =>
        Object.fromEntries(
          judged.map(({ cell, outcome }) => [
            cell.operation,
            { ...laneOf(snapshot, cell, outcome, type), change: changeIn?.(cell, type) },
          ]),
        );
      const conversionDown = judged.some(({ outcome }) =>
        outcome.refusals.some(({ cause }) => cause === 'conversion'),
      );
      const isStored =
        !endpoint.subresource &&
        endpoint.api.versions.some(({ name, storage }) => storage && name === version);
      const cell: MatrixCell = {
        ...(isStored && { storage: true }),
        ...(conversionDown && { conversionDown }),
        lanes: Object.fromEntries(types.map((type) => [type, marksOf(type)])),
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

const webhooksIn = derived(
  (snapshot: Snapshot, subjects: readonly Subject[]): ReadonlySet<Webhook> =>
    new Set(
      snapshot.webhooks.filter((webhook) => subjects.some((subject) => isAbout(subject, webhook))),
    ),
);

/** An outage may refuse the requests of one row and let those of the next pass. */
function flagOf(snapshot: Snapshot, cells: readonly Cell[], finding: Finding): Flag {
  const { check, severity, accepted, subjects } = finding;
  const flag = findCheck(check)?.flag ?? check;
  const webhooks = finding.impact && webhooksIn(snapshot, subjects);
  if (!webhooks?.size) return { check, label: flag, severity: accepted ? 'accepted' : severity };
  const impact = impactOn(snapshot, cells, webhooks);
  const severityHere = impact === 'refused' ? severity : 'warning';
  return {
    check,
    label: impact ? `${flag} · ${IMPACT_LABELS[impact]}` : flag,
    severity: accepted ? 'accepted' : severityHere,
  };
}

function rankOf(flag: Flag | undefined): number {
  const rank = SEVERITIES.findIndex((severity) => severity === flag?.severity);
  return rank < 0 ? SEVERITIES.length : rank;
}

function noteOn(api: ApiResource, findings: readonly Finding[]): MatrixRow['note'] {
  if (api.origin === 'aggregated') return 'aggregated API';
  const isFlagged = findings.some(({ check }) => check === 'conversion-unreachable');
  return api.conversion && !isFlagged ? 'conversion webhook' : undefined;
}

function rowOf(analysis: Analysis, api: ApiResource, options: RowOptions): MatrixRow {
  const { snapshot } = analysis;
  const allCells = cellsIn(snapshot, api, options.namespace);
  const bySubresource = groupBy(allCells, ({ endpoint }) => endpoint.subresource);
  const subresources = [...bySubresource].filter(([name]) => name);
  const findings = findingsOnResource(analysis, api.name);
  const flags = findings
    .map((finding) => flagOf(snapshot, allCells, finding))
    .sort((a, b) => rankOf(a) - rankOf(b));
  return {
    name: api.name,
    plural: api.plural,
    cells: matrixCells(snapshot, bySubresource.get('') ?? [], options),
    flags: uniqueBy(flags, ({ label }) => label),
    note: noteOn(api, findings),
    subresourceCount: subresources.length,
    guardedSubresources: subresources.filter(([, cells]) =>
      cells.some(({ webhooks, policies }) => [...webhooks, ...policies].some(isCall)),
    ).length,
    subresources: options.isUnfolded(api)
      ? subresources.map(([name, cells]) => ({
          name,
          cells: matrixCells(snapshot, cells, options),
        }))
      : undefined,
  };
}

/** One block per API group. Rows with the worst findings come first, and bring their block along. */
export function blocksOf(
  analysis: Analysis,
  resources: readonly ApiResource[],
  options: RowOptions,
): MatrixBlock[] {
  const rows = resources
    .map((api) => ({ api, row: rowOf(analysis, api, options) }))
    .sort((a, b) => rankOf(a.row.flags[0]) - rankOf(b.row.flags[0]));
  return [...groupBy(rows, ({ api }) => api.group || 'core')].map(([group, members]) => ({
    group,
    versions: sortVersions(
      members.flatMap(({ api }) =>
        api.versions.filter(({ served }) => served).map(({ name }) => name),
      ),
    ),
    rows: members.map(({ row }) => row),
  }));
}
