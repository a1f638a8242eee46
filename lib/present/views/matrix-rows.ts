import { groupBy, sortBy, unique } from '@/lib/base/collections';
import { findCheck } from '@/lib/analysis/checks/registry';
import { SEVERITIES, type Severity } from '@/lib/analysis/checks/severity';
import { cellsIn, isCall, type Cell } from '@/lib/analysis/coverage/coverage';
import { laneOf, versionsWithoutConversion, type Lane } from '@/lib/analysis/coverage/lanes';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Finding } from '@/lib/analysis/report/findings';
import type { Operation } from '@/lib/model/snapshot/objects';
import type { ApiResource, Snapshot, WebhookType } from '@/lib/model/snapshot/snapshot';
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
      const marksOf = (type: WebhookType): Partial<Record<Operation, Mark>> =>
        Object.fromEntries(
          operations.map((cell) => [
            cell.operation,
            { ...laneOf(snapshot, cell, type), change: changeIn?.(cell, type) },
          ]),
        );
      const isStored =
        !endpoint.subresource &&
        endpoint.api.versions.some(({ name, storage }) => storage && name === version);
      const cell: MatrixCell = {
        ...(isStored && { storage: true }),
        ...(versionsWithoutConversion(snapshot, endpoint).includes(version) && {
          conversionDown: true,
        }),
        lanes: Object.fromEntries(types.map((type) => [type, marksOf(type)])),
      };
      return [version, cell] as const;
    },
  );
  return Object.fromEntries(byVersion);
}

function flagOf({ check, severity, accepted }: Finding): Flag {
  const label = findCheck(check)?.flag ?? check;
  const effect = severity === 'critical' ? 'refusing requests' : 'passing unchecked';
  return {
    check,
    label: label === 'Backend down' ? `${label} · ${effect}` : label,
    severity: accepted ? 'accepted' : severity,
  };
}

function noteOn(api: ApiResource, findings: readonly Finding[]): MatrixRow['note'] {
  if (api.origin === 'aggregated') return 'aggregated API';
  const isFlagged = findings.some(({ check }) => check === 'conversion-unreachable');
  return api.conversion && !isFlagged ? 'conversion webhook' : undefined;
}

function rowOf(analysis: Analysis, api: ApiResource, options: RowOptions): MatrixRow {
  const { snapshot } = analysis;
  const bySubresource = groupBy(
    cellsIn(snapshot, api, options.namespace),
    ({ endpoint }) => endpoint.subresource,
  );
  const subresources = [...bySubresource].filter(([name]) => name);
  const findings = findingsOnResource(analysis, api.name).toSorted(
    (a, b) => Number(!!a.accepted) - Number(!!b.accepted),
  );
  return {
    name: api.name,
    plural: api.plural,
    cells: matrixCells(snapshot, bySubresource.get('') ?? [], options),
    flags: [...groupBy(findings.map(flagOf), ({ label }) => label).values()].map(
      ([worst]) => worst,
    ),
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

function urgency({ flags: [worst] }: MatrixRow): number {
  const rank = SEVERITIES.findIndex((severity) => severity === worst?.severity);
  return rank < 0 ? SEVERITIES.length : rank;
}

/** One block per API group. Rows with the worst findings come first, and bring their block along. */
export function blocksOf(
  analysis: Analysis,
  resources: readonly ApiResource[],
  options: RowOptions,
): MatrixBlock[] {
  const rows = resources
    .map((api) => ({ api, row: rowOf(analysis, api, options) }))
    .sort((a, b) => urgency(a.row) - urgency(b.row));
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
