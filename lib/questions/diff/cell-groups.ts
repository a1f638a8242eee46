// Thousands of cells have the same few guards, so they are grouped and each group is compared once.
import type { Guard } from '@/lib/analysis/admission/guards';
import { usesNamespaceSelector } from '@/lib/analysis/admission/selectors';
import type { VersionedResource } from '@/lib/analysis/admission/versioned-resource';
import { matchRules } from '@/lib/analysis/admission/rules';
import {
  allCells,
  coverageOf,
  isCall,
  type Cell,
  type GuardEntry,
} from '@/lib/analysis/coverage/coverage';
import type { Terms } from '@/lib/analysis/requirements/selector-solver';
import { memoizeByAll } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import type { LabelRequirement } from '@/lib/model/snapshot/objects';
import type { Criteria, Rule, Snapshot } from '@/lib/model/snapshot/snapshot';

/** A guard that some of a cell's requests reach. */
export interface CalledGuard {
  readonly guard: Guard;
  /** No selector or condition can skip it. */
  readonly isCertain: boolean;
  /** The object names that a policy's rules take or leave out, as terms on a made-up label. */
  readonly names: Terms;
}

/** Cells that call the same guards as each other, both earlier and now. */
export interface CellGroup {
  readonly earlier: readonly CalledGuard[];
  readonly now: readonly CalledGuard[];
  /** Whether a namespaceSelector applies to these cells. */
  readonly namespaced: boolean;
  readonly targets: VersionedResource[];
}

const NAME_KEY = '(name)';

function nameTerms({ rules, excludeRules = [] }: Criteria, { target, operation }: Cell): Terms {
  const matching = (list: readonly Rule[]): Rule[] =>
    list.filter((rule) => matchRules([rule], target, operation));
  const namesIn = (list: readonly Rule[]): string[] =>
    list.flatMap(({ resourceNames = [] }) => resourceNames);
  const included = matching(rules);
  const terms: LabelRequirement[] = [
    { key: NAME_KEY, operator: 'NotIn', values: namesIn(matching(excludeRules)) },
  ];
  if (included.every(({ resourceNames }) => resourceNames?.length)) {
    terms.push({ key: NAME_KEY, operator: 'In', values: namesIn(included) });
  }
  return terms.filter(({ values }) => values?.length);
}

const listsNames = memoize(({ criteria }: Guard): boolean =>
  criteria
    .flatMap(({ rules, excludeRules = [] }) => [...rules, ...excludeRules])
    .some(({ resourceNames }) => resourceNames?.length),
);

/** Finds which of these guards a cell calls. Cells with the same key have the same ones. */
function callFinder(
  guards: readonly Guard[],
): (cell: Cell) => { calls: CalledGuard[]; key: string } {
  const positions = new Map(guards.map((guard, index) => [guard, index]));
  // Cells share their lists of entries.
  const amongGuards = memoize((entries: readonly GuardEntry[]) =>
    entries.filter((entry) => positions.has(entry.guard) && isCall(entry)),
  );
  const calledAmong = memoizeByAll((...lists: (readonly GuardEntry[])[]) => {
    const calls = lists.flatMap(amongGuards).map(({ guard, role }): CalledGuard => ({
      guard,
      isCertain: role !== 'conditional',
      names: [],
    }));
    const keys = calls.map(
      ({ guard, isCertain }) => `${positions.get(guard)}${isCertain ? '!' : '?'}`,
    );
    return { calls, key: keys.join('') };
  });
  const namesMatter = guards.some(listsNames);

  return (cell) => {
    const found = calledAmong(cell.webhooks, cell.policies);
    if (!namesMatter) return found;
    const { calls, key } = found;
    const named = calls.map((call) =>
      listsNames(call.guard)
        ? { ...call, names: call.guard.criteria.flatMap((each) => nameTerms(each, cell)) }
        : call,
    );
    return { calls: named, key: key + JSON.stringify(named.map(({ names }) => names)) };
  };
}

function counterpartOf({ target, operation }: Cell, others: readonly Cell[]): Cell | undefined {
  return others.find(
    (other) =>
      other.operation === operation &&
      other.target.version === target.version &&
      other.target.subresource === target.subresource,
  );
}

/** For each of `allCells(snapshot)`, the same cell of `other` if that has it. */
export function counterpartsIn(other: Snapshot, snapshot: Snapshot): readonly (Cell | undefined)[] {
  if (other.resources === snapshot.resources) return allCells(other);
  const others = coverageOf(other);
  return allCells(snapshot).map((cell) =>
    counterpartOf(cell, others.get(cell.target.api.name) ?? []),
  );
}

/** Groups the cells that call some of the given guards on both sides. */
export function cellGroupsOf(
  [before, earlierGuards]: readonly [Snapshot, readonly Guard[]],
  [after, currentGuards]: readonly [Snapshot, readonly Guard[]],
): CellGroup[] {
  const [findEarlier, findNow] = [callFinder(earlierGuards), callFinder(currentGuards)];
  const groups = new Map<string, CellGroup>();
  const counterparts = counterpartsIn(before, after);
  for (const [position, cell] of allCells(after).entries()) {
    const previous = counterparts[position];
    const now = findNow(cell);
    if (!now.key || !previous) continue;
    const earlier = findEarlier(previous);
    const namespaced = usesNamespaceSelector(cell.target.api);
    const key = `${namespaced} ${earlier.key} ${now.key}`;
    const group = groups.get(key) ?? {
      earlier: earlier.calls,
      now: now.calls,
      namespaced,
      targets: [],
    };
    group.targets.push(cell.target);
    groups.set(key, group);
  }
  return [...groups.values()];
}
