import { guardRefOf } from '@/lib/analysis/admission/guards';
import { count, listOf, sentences } from '@/lib/base/words';
import type { Fleet, FleetFinding } from '@/lib/questions/fleet/fleet';
import {
  clustersWhere,
  type FleetGuard,
  type FleetState,
  type Variant,
} from '@/lib/questions/fleet/grid';
import {
  describeCalm,
  describeComparison,
  describeStale,
  describeUnjudged,
  describeUnwatched,
  guardsIn,
  outagesIn,
} from '@/lib/questions/fleet/wording';
import { describeConfigError, describeFilter, type Exported } from './caveats';
import { csvOf, type Row } from './csv';
import { markdownText, printableJson } from './escape';
import * as markdown from './markdown-blocks';
import { nameOf, render, sections } from './text/layout';
import type { Section } from './wording';

function findingLine(finding: FleetFinding): string {
  const { id, severity, title, clusters } = finding;
  const where = `${count(clusters.length, 'cluster')}: ${listOf(clusters, 6)}`;
  return sentences(`${severity}: ${title} (${id}), in ${where}.`, describeStale(finding.staleIn));
}

/** Nothing is shortened, so that it stands alone. */
function findingParagraph(finding: FleetFinding): string {
  const { id, severity, title, message, clusters } = finding;
  const line = `${severity}: ${title} (${id}), in ${listOf(clusters, Infinity)}.`;
  return sentences(line, describeStale(finding.staleIn), message);
}

function describeField({ field, expected, actual }: Variant['fields'][number]): string {
  return `${field} is ${actual}, not ${expected}`;
}

function differenceLines(guard: FleetGuard): string[] {
  const where = (state: FleetState): string[] => {
    const ids = clustersWhere(guard, state);
    return ids.length > 0 ? [`${state} in ${listOf(ids, Infinity)}`] : [];
  };
  const changed = guard.differences.flatMap(({ clusters, fields }) =>
    fields.map((field) => `${describeField(field)}, in ${listOf(clusters, Infinity)}`),
  );
  const name =
    'webhook' in guard
      ? nameOf(guard)
      : `${guard.policy} (${guard.type} policy, binding ${guard.binding})`;
  return [...where('missing'), ...changed, ...where('extra')].map((line) => `${name}: ${line}`);
}

function summaryOf(fleet: Exported<Fleet>): string[] {
  return [
    describeConfigError(fleet),
    fleet.filter && describeFilter(fleet.filter),
    describeCalm(fleet),
    describeUnwatched(fleet),
    describeUnjudged(fleet),
    describeComparison(fleet),
  ].flatMap((sentence) => sentence || []);
}

function partsOf(fleet: Fleet, describe: (finding: FleetFinding) => string): Section[] {
  const { clusters, unmet, findings } = fleet;
  const { now, lastKnown } = outagesIn(fleet);
  return [
    { title: 'Failing now', items: now.map(describe) },
    { title: 'Failing when last seen', items: lastKnown.map(describe) },
    { title: 'Unmet requirements', items: unmet.map(describe) },
    {
      title: 'Unknown, because they cannot be read',
      items: clusters.flatMap(({ id, problem }) => (problem ? `${id}: ${problem}` : [])),
    },
    { title: 'Differences', items: guardsIn(fleet).flatMap(differenceLines) },
    { title: 'Other findings', items: findings.map(describe) },
  ].filter(({ items }) => items.length > 0);
}

function fleetText(fleet: Exported<Fleet>): string {
  return render([
    `Fleet of ${count(fleet.clusters.length, 'cluster')}`,
    ...summaryOf(fleet),
    ...sections(partsOf(fleet, findingLine)),
  ]);
}

function fleetMarkdown(fleet: Exported<Fleet>): string {
  const verdicts = fleet.clusters.map(
    ({ id, verdict, problem }) => `${id}: ${problem ? 'unknown' : verdict}`,
  );
  return markdown.render([
    `# Fleet of ${count(fleet.clusters.length, 'cluster')}`,
    ...summaryOf(fleet).map(markdownText),
    ...markdown.sections(partsOf(fleet, findingParagraph)),
    ...markdown.section('Clusters', verdicts),
  ]);
}

const CSV_COLUMNS = [
  'cluster',
  'type',
  'configuration',
  'webhook',
  'state',
  'fields',
  'baseline',
  'note',
  'policy',
  'binding',
  'values',
];

function guardRow(guard: FleetGuard, cluster: string): Row {
  const state = guard.clusters[cluster];
  const { fields = [] } =
    guard.differences.find(({ clusters }) => clusters.includes(cluster)) ?? {};
  return {
    ...guardRefOf(guard),
    cluster,
    state,
    fields: fields.map(({ field }) => field).join(' '),
    values: fields.map(describeField).join('; '),
    note: state === 'same' && !guard.expected ? 'Not expected here.' : '',
  };
}

/** A row for each guard in each cluster. A cluster that cannot be read has a row of its own too. */
function fleetCsv(fleet: Exported<Fleet>): string {
  const { baseline, clusters, filter } = fleet;
  const rows: Row[] = [
    ...clusters.flatMap(({ id, problem }) =>
      problem ? { cluster: id, state: 'unknown', note: problem } : [],
    ),
    ...guardsIn(fleet).flatMap((guard) => clusters.map(({ id }) => guardRow(guard, id))),
  ];
  // As in the other exports, the filter is named even if it leaves no row.
  if (filter && rows.length === 0) rows.push({});
  const lines = rows.map((row) => {
    const note = sentences(row.note, filter && describeFilter(filter));
    const cells: Row = { ...row, baseline: baseline ?? '', note };
    return CSV_COLUMNS.map((column) => cells[column]);
  });
  return csvOf([CSV_COLUMNS, ...lines]);
}

export const FLEET_FORMATS = {
  text: fleetText,
  json: (fleet) => printableJson(fleet, 2),
  markdown: fleetMarkdown,
  csv: fleetCsv,
} satisfies Record<string, (fleet: Exported<Fleet>) => string>;
