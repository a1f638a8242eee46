// Webhooks against clusters.
import { groupBy, sortBy } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { listOf, nearMatches } from '@/lib/base/words';
import { isKnown } from '@/lib/model/snapshot/input-state';
import {
  refOf,
  WEBHOOK_TYPES,
  webhookKey,
  type Snapshot,
  type WebhookRef,
  type WebhookType,
} from '@/lib/model/snapshot/snapshot';
import { aroundDifference, describeValue } from '@/lib/questions/changes/field-values';
import { copiesIn, type Copy, type Form } from './forms';

export const FLEET_STATES = ['same', 'different', 'missing', 'extra', 'unknown'] as const;
export type FleetState = (typeof FLEET_STATES)[number];

/** The webhooks of one cluster. */
export interface Inventory {
  readonly id: string;
  readonly copies: ReadonlyMap<string, Copy>;
  /** The types whose configurations are known as they are now. */
  readonly known: readonly WebhookType[];
}

/** Clusters that differ in the same way. */
export interface Variant {
  readonly clusters: readonly string[];
  readonly fields: readonly { field: string; expected: string; actual: string }[];
}

export interface FleetWebhook extends WebhookRef {
  /** How many clusters are known to have it. */
  readonly present: number;
  /** False if the baseline lacks it, or most clusters do. Then `same` means absent. */
  readonly expected: boolean;
  readonly clusters: Readonly<Record<string, FleetState>>;
  readonly differences: readonly Variant[];
}

const MAX_VALUE_LENGTH = 600;

export function inventoryOf(snapshot: Snapshot): Inventory {
  // What a cluster had when it stopped answering says nothing certain about now.
  const isCurrent = (type: WebhookType): boolean =>
    snapshot.inputs.some(
      (input) =>
        input.resource === `${type}webhookconfigurations` && isKnown(input) && !input.staleSince,
    );
  return {
    id: snapshot.cluster.id,
    copies: copiesIn(snapshot),
    known: WEBHOOK_TYPES.filter(isCurrent),
  };
}

export function requireBaseline(ids: readonly string[], baseline: string | undefined): void {
  if (baseline === undefined || ids.includes(baseline)) return;
  const choices = listOf([...nearMatches(baseline, ids), ...ids], 10);
  throw new UserError(
    `The baseline "${baseline}" is not among the clusters: ${choices}.`,
    'unknown-cluster',
  );
}

/** Of two that are as common, the first. */
function commonest(forms: readonly Form[]): Form | undefined {
  const groups = [...groupBy(forms, ({ signature }) => signature).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0];
}

/** What each cluster is held against. Unset if the webhook is expected to be absent. */
function expectedForm(
  key: string,
  known: readonly Inventory[],
  baseline?: Inventory,
): Form | undefined {
  const copies = known.flatMap((each) => each.copies.get(key) ?? []);
  const usual = (): Form | undefined => commonest(copies.flatMap(({ form }) => form ?? []));
  if (baseline) {
    return baseline.copies.has(key) ? (baseline.copies.get(key)?.form ?? usual()) : undefined;
  }
  // Between twins, a webhook that one lacks is missing: that is the way that does harm.
  return 2 * copies.length >= known.length ? usual() : undefined;
}

function stateOf(copy: Copy | undefined, expected: Form | undefined): FleetState {
  if (!copy) return expected ? 'missing' : 'same';
  if (!copy.form) return 'same';
  if (!expected) return 'extra';
  return copy.form.signature === expected.signature ? 'same' : 'different';
}

function fieldsThatDiffer(expected: Form, actual: Form): Variant['fields'] {
  const cut = (text: string): string =>
    text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
  return Object.keys({ ...expected.fields, ...actual.fields })
    .filter((field) => expected.fields[field] !== actual.fields[field])
    .map((field) => {
      const { from, to } = aroundDifference(
        describeValue(expected.fields[field]),
        describeValue(actual.fields[field]),
      );
      return { field, expected: cut(from), actual: cut(to) };
    });
}

function variantsOf(key: string, known: readonly Inventory[], expected: Form): Variant[] {
  const differing = known.flatMap(({ id, copies }) => {
    const form = copies.get(key)?.form;
    return form && form.signature !== expected.signature ? { id, form } : [];
  });
  return [...groupBy(differing, ({ form }) => form.signature).values()].map((alike) => ({
    clusters: alike.map(({ id }) => id),
    fields: fieldsThatDiffer(expected, alike[0].form),
  }));
}

export function compareWebhook(
  ref: WebhookRef,
  fleet: readonly Inventory[],
  baselineId?: string,
): FleetWebhook {
  const key = webhookKey(ref);
  const knows = ({ known }: Inventory): boolean => known.includes(ref.type);
  const known = fleet.filter(knows);
  const baseline = fleet.find(({ id }) => id === baselineId);
  const canCompare = !baseline || knows(baseline);
  const expected = canCompare ? expectedForm(key, known, baseline) : undefined;
  const stateIn = (each: Inventory): FleetState =>
    canCompare && knows(each) ? stateOf(each.copies.get(key), expected) : 'unknown';
  return {
    ...refOf(ref),
    present: known.filter(({ copies }) => copies.has(key)).length,
    expected: expected !== undefined,
    clusters: Object.fromEntries(fleet.map((each) => [each.id, stateIn(each)])),
    differences: expected ? variantsOf(key, known, expected) : [],
  };
}

export function clustersWhere({ clusters }: FleetWebhook, state: FleetState): string[] {
  return Object.keys(clusters).filter((id) => clusters[id] === state);
}

/** Worst first. */
export const DIFFERENCES: readonly FleetState[] = ['missing', 'different', 'extra'];

function rankOf({ clusters }: FleetWebhook): number {
  const states = Object.values(clusters);
  const rank = DIFFERENCES.findIndex((state) => states.includes(state));
  return rank < 0 ? DIFFERENCES.length : rank;
}

export function differs(webhook: FleetWebhook): boolean {
  return rankOf(webhook) < DIFFERENCES.length;
}

/** Every webhook but the providers' own, differences first. */
export function gridOf(fleet: readonly Inventory[], baseline?: string): FleetWebhook[] {
  requireBaseline(
    fleet.map(({ id }) => id),
    baseline,
  );
  const refs = new Map<string, WebhookRef>();
  for (const { copies } of fleet) {
    for (const [key, { ref, form }] of copies) if (form) refs.set(key, ref);
  }
  const rows = [...refs.values()].map((ref) => compareWebhook(ref, fleet, baseline));
  return sortBy(rows, (row) => `${rankOf(row)} ${row.configuration} ${webhookKey(row)}`);
}
