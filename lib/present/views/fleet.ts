import * as z from 'zod';
import { sortBy } from '@/lib/base/collections';
import { refOf, WEBHOOK_TYPES, webhookKey, type WebhookRef } from '@/lib/model/snapshot/snapshot';
import {
  fleetOf,
  memberOf,
  type Fleet,
  type FleetCluster,
  type FleetFinding,
} from '@/lib/questions/fleet/fleet';
import {
  clustersWhere,
  compareWebhook,
  differs,
  inventoryOf,
  requireBaseline,
  type FleetWebhook,
  type Variant,
} from '@/lib/questions/fleet/grid';
import {
  describeCalm,
  describeComparison,
  describeDifferences,
  describeUnjudged,
  describeUnwatched,
} from '@/lib/questions/fleet/wording';
import { optionalText, searchText, subjectName, toggle } from './parameters';
import { defineView } from './view';

export interface GridRow extends WebhookRef {
  /** The initial of each column's state, or `a` where it is rightly absent. It keeps 100 clusters small. */
  readonly cells: string;
  /** Its differences, in words. */
  readonly summary: string;
}

export interface FindingRow extends FleetFinding {
  /** `clusters` holds only the first of these. */
  readonly total: number;
}

/** The first items of a list, and how many more it has. */
export interface Capped<Item> {
  readonly items: readonly Item[];
  readonly omitted: number;
}

export interface FleetView {
  readonly calm: string;
  readonly unwatched: string;
  readonly unjudged: string;
  readonly failing: Capped<FindingRow>;
  readonly unmet: Capped<FindingRow>;
  readonly findings: Capped<FindingRow>;
  readonly comparison: string;
  /** The baseline, then those that differ or are unknown, then the rest. */
  readonly columns: readonly string[];
  readonly rows: Capped<GridRow>;
  /** How many webhooks are left out because they differ nowhere. */
  readonly alike: number;
}

export interface PresenceView {
  readonly present: number;
  readonly total: number;
  readonly missingIn: readonly string[];
  readonly extraIn: readonly string[];
  readonly unknownIn: readonly string[];
  readonly differences: Capped<Variant>;
}

const MAX = { rows: 200, findings: 30, clustersOfFinding: 100, variants: 20 };

function capped<Item, Shown>(
  all: readonly Item[],
  limit: number,
  show: (item: Item) => Shown,
): Capped<Shown> {
  return { items: all.slice(0, limit).map(show), omitted: Math.max(0, all.length - limit) };
}

function findingRows(findings: readonly FleetFinding[]): Capped<FindingRow> {
  return capped(findings, MAX.findings, (finding) => ({
    ...finding,
    clusters: finding.clusters.slice(0, MAX.clustersOfFinding),
    total: finding.clusters.length,
  }));
}

function columnsOf({ baseline, clusters, webhooks }: Fleet): string[] {
  const differing = webhooks.filter(differs);
  const rankOf = ({ id, problem }: FleetCluster): string => {
    if (id === baseline) return '0';
    if (problem) return '2';
    return differing.some((webhook) => webhook.clusters[id] !== 'same') ? '1' : '3';
  };
  return sortBy(clusters, rankOf).map(({ id }) => id);
}

function gridRow(webhook: FleetWebhook, columns: readonly string[]): GridRow {
  const letterFor = (id: string): string => {
    const state = webhook.clusters[id] ?? 'unknown';
    return state === 'same' && !webhook.expected ? 'a' : state.charAt(0);
  };
  return {
    ...refOf(webhook),
    cells: columns.map(letterFor).join(''),
    summary: describeDifferences(webhook, 3).join('; '),
  };
}

export const fleetView = defineView({
  parameters: { baseline: optionalText, q: searchText, all: toggle },
  needsAnyOf: [],
  build(context, { baseline, q, all }): FleetView {
    const fleet = fleetOf(context.fleet.map(memberOf), baseline);
    const columns = columnsOf(fleet);
    const sought = fleet.webhooks.filter((each) => webhookKey(each).toLowerCase().includes(q));
    const shown = all || q ? sought : sought.filter(differs);
    return {
      calm: describeCalm(fleet),
      unwatched: describeUnwatched(fleet),
      unjudged: describeUnjudged(fleet),
      failing: findingRows(fleet.failing),
      unmet: findingRows(fleet.unmet),
      findings: findingRows(fleet.findings),
      comparison: describeComparison(fleet),
      columns,
      rows: capped(shown, MAX.rows, (webhook) => gridRow(webhook, columns)),
      alike: sought.length - shown.length,
    };
  },
});

/** One webhook across the fleet. */
export const presenceView = defineView({
  parameters: {
    type: z.enum(WEBHOOK_TYPES),
    configuration: subjectName,
    webhook: subjectName,
    baseline: optionalText,
  },
  needsAnyOf: [],
  build({ fleet }, { baseline, ...ref }): PresenceView {
    const inventories = fleet.map(({ snapshot }) => inventoryOf(snapshot));
    requireBaseline(
      inventories.map(({ id }) => id),
      baseline,
    );
    const webhook = compareWebhook(ref, inventories, baseline);
    return {
      present: webhook.present,
      total: fleet.length,
      missingIn: clustersWhere(webhook, 'missing'),
      extraIn: clustersWhere(webhook, 'extra'),
      unknownIn: clustersWhere(webhook, 'unknown'),
      differences: capped(webhook.differences, MAX.variants, (variant) => variant),
    };
  },
});
