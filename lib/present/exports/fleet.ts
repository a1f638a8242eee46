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
import { describeConfigError } from './caveats';
import { csvOf } from './csv';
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

function summaryOf(fleet: Fleet): string[] {
  return [
    describeConfigError,
    describeCalm,
    describeUnwatched,
    describeUnjudged,
    describeComparison,
  ].flatMap((describe) => describe(fleet) || []);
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

function fleetText(fleet: Fleet): string {
  return render([
    `Fleet of ${count(fleet.clusters.length, 'cluster')}`,
    ...summaryOf(fleet),
    ...sections(partsOf(fleet, findingLine)),
  ]);
}

function fleetMarkdown(fleet: Fleet): string {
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

/** A row for each guard in each cluster. One that cannot be read has a row of its own too. */
function fleetCsv(fleet: Fleet): string {
  const { baseline, clusters } = fleet;
  const cells = guardsIn(fleet).flatMap((each) =>
    clusters.map(({ id }) => {
      const { type, differences, expected } = each;
      const [configuration, webhook] =
        'webhook' in each ? [each.configuration, each.webhook] : ['', ''];
      const [policy, binding] = 'policy' in each ? [each.policy, each.binding] : ['', ''];
      const state = each.clusters[id];
      const { fields = [] } = differences.find((variant) => variant.clusters.includes(id)) ?? {};
      const note = state === 'same' && !expected ? 'Not expected here.' : '';
      return [
        id,
        type,
        configuration,
        webhook,
        state,
        fields.map(({ field }) => field).join(' '),
        baseline,
        note,
        policy,
        binding,
        fields.map(describeField).join('; '),
      ];
    }),
  );
  const unread = clusters.flatMap(({ id, problem }) =>
    problem ? [[id, '', '', '', 'unknown', '', baseline, problem, '', '', '']] : [],
  );
  return csvOf([
    [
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
    ],
    ...unread,
    ...cells,
  ]);
}

export const FLEET_FORMATS = {
  text: fleetText,
  json: (fleet) => printableJson(fleet, 2),
  markdown: fleetMarkdown,
  csv: fleetCsv,
} satisfies Record<string, (fleet: Fleet) => string>;
