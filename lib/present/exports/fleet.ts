import { count, listOf } from '@/lib/base/words';
import type { Fleet, FleetFinding } from '@/lib/questions/fleet/fleet';
import { clustersWhere, type FleetState, type FleetWebhook } from '@/lib/questions/fleet/grid';
import {
  describeCalm,
  describeComparison,
  describeUnjudged,
  describeUnwatched,
} from '@/lib/questions/fleet/wording';
import { csvOf } from './csv';
import { markdownText, printableJson } from './escape';
import { nameOf, render, section } from './text/layout';

interface Part {
  readonly title: string;
  readonly items: readonly string[];
}

function findingLine({ id, severity, title, clusters }: FleetFinding): string {
  return `${severity}: ${title} (${id}), in ${count(clusters.length, 'cluster')}: ${listOf(clusters, 6)}`;
}

function differenceLines(webhook: FleetWebhook): string[] {
  const where = (state: FleetState): string[] => {
    const ids = clustersWhere(webhook, state);
    return ids.length > 0 ? [`${state} in ${listOf(ids, Infinity)}`] : [];
  };
  const changed = webhook.differences.flatMap(({ clusters, fields }) =>
    fields.map(
      ({ field, expected, actual }) =>
        `${field} is ${actual}, not ${expected}, in ${listOf(clusters, Infinity)}`,
    ),
  );
  return [...where('missing'), ...changed, ...where('extra')].map(
    (line) => `${nameOf(webhook)}: ${line}`,
  );
}

function summaryOf(fleet: Fleet): string[] {
  return [describeCalm, describeUnwatched, describeUnjudged, describeComparison]
    .map((describe) => describe(fleet))
    .filter(Boolean);
}

function partsOf({ clusters, failing, unmet, webhooks, findings }: Fleet): Part[] {
  return [
    { title: 'Failing now', items: failing.map(findingLine) },
    { title: 'Unmet requirements', items: unmet.map(findingLine) },
    {
      title: 'Unknown, because they cannot be read',
      items: clusters.flatMap(({ id, problem }) => (problem ? `${id}: ${problem}` : [])),
    },
    { title: 'Differences', items: webhooks.flatMap(differenceLines) },
    { title: 'Other findings', items: findings.map(findingLine) },
  ].filter(({ items }) => items.length > 0);
}

function fleetText(fleet: Fleet): string {
  return render([
    `Fleet of ${count(fleet.clusters.length, 'cluster')}`,
    ...summaryOf(fleet),
    ...partsOf(fleet).flatMap(({ title, items }) => section(title, items)),
  ]);
}

function fleetMarkdown(fleet: Fleet): string {
  const blocks = [
    `# Fleet of ${count(fleet.clusters.length, 'cluster')}`,
    ...summaryOf(fleet).map(markdownText),
    ...partsOf(fleet).flatMap(({ title, items }) => [
      `## ${title}`,
      items.map((item) => `- ${markdownText(item)}`).join('\n'),
    ]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A row for each webhook in each cluster. One that cannot be read has a row of its own too. */
function fleetCsv({ baseline, clusters, webhooks }: Fleet): string {
  const cells = webhooks.flatMap((each) =>
    clusters.map(({ id }) => {
      const { type, configuration, webhook, differences, expected } = each;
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
      ];
    }),
  );
  const unread = clusters.flatMap(({ id, problem }) =>
    problem ? [[id, '', '', '', 'unknown', '', baseline, problem]] : [],
  );
  return csvOf([
    ['cluster', 'type', 'configuration', 'webhook', 'state', 'fields', 'baseline', 'note'],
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
