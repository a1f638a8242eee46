// A guard can stay in its cells and still protect less: fewer namespaces, fewer objects, or more weakly.
import { guardsOf, type Guard, type GuardRef } from '@/lib/analysis/admission/guards';
import { selects } from '@/lib/analysis/admission/labels';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { namespacesOf } from '@/lib/analysis/coverage/blast-radius';
import { groupBy, unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { backendUrl, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { cellGroupsOf, type CellGroup, type CalledGuard } from './cell-groups';
import { canComparePolicies, identitiesOf, withCounterparts } from './counterparts';
import {
  crossesSelector,
  knowsNamespaces,
  relabelledNamespaces,
  sharedNamespaces,
  type NamespacePair,
} from './namespaces';
import type { Renames } from './renames';
import { mayMissNamespaces, weakeningsOf, type Weakening } from './weakenings';

export interface GuardChange {
  /** As it is named on the side where it protects more. */
  readonly guard: GuardRef;
  /** Why requests can skip it on the other side. */
  readonly reason: Weakening;
  /** Names such as `pods/exec`. */
  readonly resources: readonly string[];
  /** The first of the known namespaces in which this holds. None for cluster-scoped resources. */
  readonly namespaces: readonly string[];
  readonly namespaceCount: number;
  /** It may hold in other namespaces too, which were not read. */
  readonly partial: boolean;
}

export interface GuardChanges {
  readonly weakened: readonly GuardChange[];
  readonly strengthened: readonly GuardChange[];
}

const MAX_NAMESPACES = 1000;

type Side = 'earlier' | 'now';

const OTHER_SIDE = { earlier: 'now', now: 'earlier' } as const;

/** Computed once for all the groups of cells. */
interface Context {
  readonly snapshots: Readonly<Record<Side, Snapshot>>;
  readonly identify: (guard: Guard) => readonly string[];
  /** Those whose own settings differ from the other side's. */
  readonly edited: ReadonlySet<Guard>;
  readonly relabelled: readonly NamespacePair[];
  readonly shared: readonly NamespacePair[];
}

const settingsOf = memoize(({ ref, subject, binding, criteria }: Guard): string =>
  JSON.stringify([
    ref,
    subject.failurePolicy,
    subject.matchConditions,
    binding?.actions,
    criteria.map(({ rules, excludeRules, matchPolicy, namespaceSelector, objectSelector }) => [
      rules,
      excludeRules,
      matchPolicy,
      namespaceSelector,
      objectSelector,
    ]),
  ]),
);

function editedAmong(guards: readonly Guard[], otherSide: readonly Guard[]): Guard[] {
  const settings = new Set(otherSide.map(settingsOf));
  return guards.filter((guard) => !settings.has(settingsOf(guard)));
}

/** A handler cannot tell which webhook called it, so those at one URL can take over from each other. */
function interchangeableKeys(guard: Guard, renames: Renames): string[] {
  const address = guard.binding ? [] : [backendUrl(guard.subject.backend)];
  return [...identitiesOf(guard, renames), ...address].map((key) => `${guard.ref.type} ${key}`);
}

type Difference = Pick<GuardChange, 'reason' | 'partial'> & { readonly namespaces: string[] };

/** The namespaces of `call` in which the others protect less than it, by reason. */
function byNamespace(
  call: CalledGuard,
  others: readonly CalledGuard[],
  side: Side,
  context: Context,
): Map<Weakening, string[]> {
  const isEdited = [call, ...others].some(({ guard }) => context.edited.has(guard));
  const selector = ({ guard }: CalledGuard, at: Side): ((namespace: NamespacePair) => unknown) => {
    if (!isEdited) {
      return (namespace) => selects(guard.namespaceSelector, { labels: namespace[at] });
    }
    const selected = namespacesOf(context.snapshots[at], guard);
    return ({ name }) => selected.has(name);
  };
  const tests = others.map((other) => selector(other, OTHER_SIDE[side]));
  const alike = groupBy(
    (isEdited ? context.shared : context.relabelled).filter(selector(call, side)),
    (namespace) => tests.map((test) => (test(namespace) ? 'y' : 'n')).join(''),
  );

  const found = new Map<Weakening, string[]>();
  for (const [answers, namespaces] of alike) {
    const selecting = others.filter((_, index) => answers[index] === 'y');
    for (const reason of weakeningsOf(selecting, call)) {
      found.set(reason, [...(found.get(reason) ?? []), ...namespaces.map(({ name }) => name)]);
    }
  }
  return found;
}

function judge(
  call: CalledGuard,
  others: readonly CalledGuard[],
  { namespaced }: CellGroup,
  side: Side,
  context: Context,
): Difference[] {
  const anywhere = weakeningsOf(others, call);
  if (!namespaced) return anywhere.map((reason) => ({ reason, namespaces: [], partial: false }));

  const found = byNamespace(call, others, side, context);
  const isEdited = [call, ...others].some(({ guard }) => context.edited.has(guard));
  const partial = isEdited && !knowsNamespaces(context.snapshots.earlier, context.snapshots.now);
  // A loss counts even if no known namespace is affected yet. A gain needs one.
  const unseen: Weakening[] = side === 'earlier' ? anywhere : [];
  if (side === 'earlier' && partial && mayMissNamespaces(others, call)) {
    unseen.push('namespace-selector');
  }
  return unique([...found.keys(), ...unseen]).map((reason) => ({
    reason,
    namespaces: found.get(reason)?.sort() ?? [],
    partial,
  }));
}

/** The protection that one side's guards give, and their counterparts on the other do not. */
function onlyOn(side: Side, groups: readonly CellGroup[], context: Context): GuardChange[] {
  const changes = groups.flatMap((group) =>
    withCounterparts(group[side], group[OTHER_SIDE[side]], context.identify).flatMap(
      ([call, others]) => {
        // A guard with no counterpart came into the cell or left it, which `coverageChanges` reports.
        if (!call.guard.enforces || others.length === 0) return [];
        return judge(call, others, group, side, context).map(({ namespaces, ...judgement }) => ({
          group,
          change: {
            guard: call.guard.ref,
            ...judgement,
            namespaces: namespaces.slice(0, MAX_NAMESPACES),
            namespaceCount: namespaces.length,
          },
        }));
      },
    ),
  );
  return [...groupBy(changes, ({ change }) => JSON.stringify(change)).values()].map((alike) => ({
    ...alike[0].change,
    resources: unique(alike.flatMap(({ group }) => group.targets.map(resourcePath))),
  }));
}

/** Looks only at the guards that were edited, or that a relabelled namespace entered or left. */
export function guardChanges(before: Snapshot, after: Snapshot, renames: Renames): GuardChanges {
  const withPolicies = canComparePolicies(before, after);
  const comparable = (snapshot: Snapshot): Guard[] =>
    guardsOf(snapshot).filter(({ binding }) => withPolicies || !binding);
  const [earlier, now] = [comparable(before), comparable(after)];
  const relabelled = relabelledNamespaces(before, after);
  const edited = new Set([...editedAmong(earlier, now), ...editedAmong(now, earlier)]);
  const crossed = now.filter(
    (guard) =>
      !edited.has(guard) && relabelled.some((namespace) => crossesSelector(namespace, guard)),
  );
  const none = { weakened: [], strengthened: [] };
  if (edited.size + crossed.length === 0) return none;

  const identify = memoize((guard: Guard) => interchangeableKeys(guard, renames));
  const touched = new Set([...edited, ...crossed].flatMap(identify));
  const isTouched = (guard: Guard): boolean => identify(guard).some((key) => touched.has(key));
  const [was, is] = [earlier.filter(isTouched), now.filter(isTouched)];
  if (was.length === 0 || is.length === 0) return none;

  const groups = cellGroupsOf([before, was], [after, is]);
  const context: Context = {
    snapshots: { earlier: before, now: after },
    identify,
    edited,
    relabelled,
    shared: edited.size > 0 ? sharedNamespaces(before, after) : [],
  };
  return {
    weakened: onlyOn('earlier', groups, context),
    strengthened: onlyOn('now', groups, context),
  };
}
