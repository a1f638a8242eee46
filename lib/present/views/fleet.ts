import * as z from 'zod';
import { guardKey, guardRefOf, type GuardRef } from '@/lib/analysis/admission/guards';
import { sortBy } from '@/lib/base/collections';
import { shortClusterName } from '@/lib/base/names';
import { UserError } from '@/lib/base/errors';
import { WEBHOOK_TYPES } from '@/lib/model/snapshot/snapshot';
import {
  fleetOf,
  memberOf,
  type Fleet,
  type FleetCluster,
  type FleetFinding,
} from '@/lib/questions/fleet/fleet';
import {
  clustersWhere,
  compareGuard,
  differs,
  inventoryOf,
  requireBaseline,
  type FleetGuard,
  type Variant,
} from '@/lib/questions/fleet/grid';
import {
  describeCalm,
  describeComparison,
  describeDifferences,
  describeStale,
  describeUnjudged,
  describeUnwatched,
  guardsIn,
  outagesIn,
} from '@/lib/questions/fleet/wording';
import { optionalText, searchText, toggle } from './parameters';
import { defineView } from './view';

export type GridRow = GuardRef & {
  readonly key: string;
  /** The initial of each column's state, or `a` where it is rightly absent. It keeps 100 clusters small. */
  readonly cells: string;
  /** Its differences, in words. */
  readonly summary: string;
};

export interface FindingRow extends Omit<FleetFinding, 'staleIn'> {
  /** `clusters` holds only the first of these. */
  readonly total: number;
  readonly staleNote: string;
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
  readonly lastKnown: Capped<FindingRow>;
  readonly unmet: Capped<FindingRow>;
  readonly findings: Capped<FindingRow>;
  readonly comparison: string;
  /** The baseline, then those that differ or are unknown, then the rest. */
  readonly columns: readonly string[];
  readonly rows: Capped<GridRow>;
  /** How many rows are left out because they differ nowhere. */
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
  return capped(findings, MAX.findings, ({ staleIn, ...finding }) => ({
    ...finding,
    staleNote: describeStale(staleIn),
    clusters: finding.clusters.slice(0, MAX.clustersOfFinding),
    total: finding.clusters.length,
  }));
}

function columnsOf({ baseline, clusters, webhooks, policies }: Fleet): string[] {
  const differing = [...webhooks, ...policies].filter(differs);
  const rankOf = ({ id, problem }: FleetCluster): string => {
    if (id === baseline) return '0';
    if (problem) return '2';
    return differing.some((guard) => guard.clusters[id] !== 'same') ? '1' : '3';
  };
  return sortBy(clusters, rankOf).map(({ id }) => id);
}

function gridRow(guard: FleetGuard, columns: readonly string[]): GridRow {
  const letterFor = (id: string): string => {
    const state = guard.clusters[id] ?? 'unknown';
    return state === 'same' && !guard.expected ? 'a' : state.charAt(0);
  };
  return {
    ...guardRefOf(guard),
    key: guardKey(guard),
    cells: columns.map(letterFor).join(''),
    summary: describeDifferences(guard, 3, (id) => shortClusterName(id, columns)).join('; '),
  };
}

/** Keeps the webhooks and policies that the page's filter matches. */
export function withGuardsNamed(fleet: Fleet, text: string): Fleet {
  const matches = (guard: FleetGuard): boolean =>
    `${guardKey(guard)} ${'policy' in guard ? guard.policy : ''}`.toLowerCase().includes(text);
  return {
    ...fleet,
    webhooks: fleet.webhooks.filter(matches),
    policies: fleet.policies.filter(matches),
  };
}

export const fleetView = defineView({
  parameters: { baseline: optionalText, q: searchText, all: toggle },
  needsAnyOf: [],
  readsFleet: true,
  build(context, { baseline, q, all }): FleetView {
    const fleet = fleetOf(context.fleet.map(memberOf), baseline);
    const columns = columnsOf(fleet);
    const { now, lastKnown } = outagesIn(fleet);
    const sought = guardsIn(withGuardsNamed(fleet, q));
    const shown = all || q ? sought : sought.filter(differs);
    return {
      calm: describeCalm(fleet),
      unwatched: describeUnwatched(fleet, (id) => shortClusterName(id, columns)),
      unjudged: describeUnjudged(fleet),
      failing: findingRows(now),
      lastKnown: findingRows(lastKnown),
      unmet: findingRows(fleet.unmet),
      findings: findingRows(fleet.findings),
      comparison: describeComparison(fleet),
      columns,
      rows: capped(shown, MAX.rows, (guard) => gridRow(guard, columns)),
      alike: sought.length - shown.length,
    };
  },
});

/** One webhook, or one binding, across the fleet. */
export const presenceView = defineView({
  parameters: {
    type: z.enum(WEBHOOK_TYPES),
    configuration: optionalText,
    webhook: optionalText,
    binding: optionalText,
    baseline: optionalText,
  },
  needsAnyOf: [],
  readsFleet: true,
  build({ fleet }, { baseline, type, configuration, webhook, binding }): PresenceView {
    const ref =
      configuration && webhook
        ? { type, configuration, webhook }
        : binding && { type, policy: '', binding };
    if (!ref) throw new UserError('Give a configuration and a webhook, or a binding.');
    const inventories = fleet.map(({ snapshot }) => inventoryOf(snapshot));
    requireBaseline(
      inventories.map(({ id }) => id),
      baseline,
    );
    const guard = compareGuard(ref, inventories, baseline);
    return {
      present: guard.present,
      total: fleet.length,
      missingIn: clustersWhere(guard, 'missing'),
      extraIn: clustersWhere(guard, 'extra'),
      unknownIn: clustersWhere(guard, 'unknown'),
      differences: capped(guard.differences, MAX.variants, (variant) => variant),
    };
  },
});
