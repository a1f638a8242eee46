import type { Guard, PolicyGuard } from '@/lib/analysis/admission/guards';
import { groupBy } from '@/lib/base/collections';
import { memoizeRecent } from '@/lib/base/memoize';
import type { Policy, Snapshot } from '@/lib/model/snapshot/snapshot';
import {
  allCells,
  coverageOf,
  isCall,
  reachOf,
  withPolicies,
  type Cell,
  type GuardEntry,
  type PolicyEntry,
} from './coverage';

/** A cell, and the bindings through which a policy applies to at least some of its requests. */
export interface PolicyReach {
  readonly cell: Cell;
  readonly guards: readonly PolicyGuard[];
}

/** An entry, with the cell that holds it. */
export interface Placed<Entry extends GuardEntry = GuardEntry> {
  readonly entry: Entry;
  readonly cell: Cell;
}

/** Each entry once for each list that holds it, with the positions of that list's cells. */
const entriesByPolicy = memoizeRecent((cells: readonly Cell[]) => {
  const byList = groupBy(cells.keys(), (position) => cells[position]?.policies ?? []);
  return groupBy(
    [...byList].flatMap(([entries, positions]) => entries.map((entry) => ({ entry, positions }))),
    ({ entry }) => entry.policy,
  );
});

/**
 * Every part that a policy plays, through any binding. A catch-all has thousands, so `test` is a
 * much cheaper way to narrow them than filtering the result.
 */
export function entriesOfPolicy(
  snapshot: Snapshot,
  policy: Policy,
  test: (entry: PolicyEntry) => boolean = () => true,
): readonly Placed<PolicyEntry>[] {
  const cells = allCells(snapshot);
  return (entriesByPolicy(cells).get(policy) ?? [])
    .filter(({ entry }) => test(entry))
    .flatMap(({ entry, positions }) => positions.map((position) => ({ entry, position })))
    .sort((a, b) => a.position - b.position)
    .map(({ entry, position }) => ({ entry, cell: cells[position] as Cell }));
}

export function entriesOfGuard(
  snapshot: Snapshot,
  guard: Guard,
  test: (entry: GuardEntry) => boolean = () => true,
): readonly Placed[] {
  return guard.binding
    ? entriesOfPolicy(snapshot, guard.subject, (entry) => entry.guard === guard && test(entry))
    : reachOf(snapshot, guard.subject)
        .filter(test)
        .map((entry) => ({ entry, cell: withPolicies(coverageOf(snapshot), entry.cell) }));
}

export function policyReachOf(snapshot: Snapshot, policy: Policy): readonly PolicyReach[] {
  const calls = entriesOfPolicy(snapshot, policy, isCall);
  return [...groupBy(calls, ({ cell }) => cell)].map(([cell, inCell]) => ({
    cell,
    guards: inCell.map(({ entry }) => entry.guard),
  }));
}
