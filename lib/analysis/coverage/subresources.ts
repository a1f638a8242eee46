// Subresources through which a client can change what a validator has judged.
import type { Guard } from '@/lib/analysis/admission/guards';
import { groupBy, unique } from '@/lib/base/collections';
import { derived, memoizeByAll } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import {
  coverageOf,
  entriesOf,
  isCall,
  seesRequestsOf,
  type Cell,
  type GuardEntry,
} from './coverage';
import { areSiblings, shareBackend } from './siblings';

const SIDES = ['scale', 'ephemeralcontainers', 'resize'];

/** Whether a write to `side` changes what a validator of `parent` has judged. */
function changesTheSame(side: Cell, parent: Cell): boolean {
  const { subresource, version } = side.target;
  if (parent.target.subresource || parent.target.version !== version) return false;
  if (subresource === 'scale') return parent.operation === 'UPDATE';
  // A pod's containers are judged at creation, because an ordinary update can hardly change them.
  return SIDES.includes(subresource) && parent.operation !== 'DELETE';
}

const calledAmong = memoize(
  (entries: readonly GuardEntry[]) => new Set(entries.filter(isCall).map(({ guard }) => guard)),
);

function isCalledIn({ webhooks, policies }: Cell, guard: Guard): boolean {
  return calledAmong(guard.binding ? policies : webhooks).has(guard);
}

interface Pair {
  readonly parent: Cell;
  readonly side: Cell;
}

/** A subresource carries another kind of object, so it may have a handler or a policy of its own. */
function bypasses({ parent, side }: Pair, guard: Guard): boolean {
  if (!isCalledIn(parent, guard) || isCalledIn(side, guard)) return false;
  const standsIn = (other: Guard): boolean =>
    shareBackend(other.subject, guard.subject) &&
    (!isCalledIn(parent, other) || areSiblings(other.subject, guard.subject));
  return !entriesOf(side).some((entry) => standsIn(entry.guard) && seesRequestsOf(entry, guard));
}

function pairsOf(snapshot: Snapshot, parents: readonly Cell[]): Pair[] {
  const coverage = coverageOf(snapshot);
  return parents.flatMap((parent) =>
    (coverage.get(parent.target.api.name) ?? [])
      .filter((side) => changesTheSame(side, parent))
      .map((side) => ({ parent, side })),
  );
}

/** The subresources' cells that bypass a guard in those of `parents` in which it is called. */
export function unseenSubresources(
  snapshot: Snapshot,
  guard: Guard,
  parents: readonly Cell[],
): Cell[] {
  const pairs = pairsOf(snapshot, parents).filter((pair) => bypasses(pair, guard));
  return unique(pairs.map(({ side }) => side));
}

/** Pairs whose cells have the same entries bypass the same guards. */
const alikePairs = derived((snapshot: Snapshot) => {
  const keyOf = memoizeByAll<object[], symbol>(() => Symbol());
  const withSubresources = [...coverageOf(snapshot).values()].filter((cells) =>
    cells.some(({ target }) => SIDES.includes(target.subresource)),
  );
  const pairs = pairsOf(snapshot, withSubresources.flat()).map((pair, order) => ({
    order,
    ...pair,
  }));
  const groups = groupBy(pairs, ({ parent, side }) =>
    keyOf(parent.webhooks, parent.policies, side.webhooks, side.policies),
  );
  return [...groups.values()];
});

const sidesOf = memoizeByAll((...groups: (Pair & { order: number })[][]): readonly Cell[] =>
  unique(
    groups
      .flat()
      .sort((a, b) => a.order - b.order)
      .map(({ side }) => side),
  ),
);

/** `unseenSubresources`, for every cell of the cluster. */
export function allUnseenSubresources(snapshot: Snapshot, guard: Guard): readonly Cell[] {
  return sidesOf(...alikePairs(snapshot).filter(([first]) => bypasses(first, guard)));
}
