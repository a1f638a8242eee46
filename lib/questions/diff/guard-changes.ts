// A guard can stay in its cells and still protect less: fewer namespaces, fewer objects, or more weakly.
import { selects } from '@/lib/analysis/admission/labels';
import { groupBy, unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { backendUrl, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { canComparePolicies, guardsOf, identitiesOf, type Guard } from './guards';
import { lineupsOf, type Lineup, type Member } from './lineups';
import {
  crosses,
  knowsNamespaces,
  namespacesOf,
  relabelledNamespaces,
  sharedNamespaces,
  type NamespacePair,
} from './namespaces';
import type { Renames } from './renames';
import { mayMissNamespaces, shortfallsOf, type Shortfall } from './shortfalls';

export interface GuardChange {
  /** As it is named on the side where it protects more. */
  readonly guard: Guard['ref'];
  /** What lets requests by on the other side. */
  readonly reason: Shortfall;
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

/** What the judging of each lineup shares. */
interface Sides {
  readonly snapshots: Readonly<Record<Side, Snapshot>>;
  readonly identities: ReadonlyMap<Guard, readonly string[]>;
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
function standInKeys({ subject }: Guard, renames?: Renames): string[] {
  const address = 'backend' in subject ? [backendUrl(subject.backend)] : [];
  return [...identitiesOf(subject, renames), ...address].map((key) => `${subject.type} ${key}`);
}

type Judgement = Pick<GuardChange, 'reason' | 'partial'> & { readonly namespaces: string[] };

/** For each namespace that `member` selects, what the others that select it leave undone. */
function byNamespace(
  member: Member,
  others: readonly Member[],
  side: Side,
  sides: Sides,
): Map<Shortfall, string[]> {
  const otherSide = side === 'now' ? 'earlier' : 'now';
  const isEdited = [member, ...others].some(({ guard }) => sides.edited.has(guard));
  const selector = ({ guard }: Member, at: Side): ((namespace: NamespacePair) => unknown) => {
    if (!isEdited) {
      return (namespace) => selects(guard.namespaceSelector, { labels: namespace[at] });
    }
    const selected = namespacesOf(sides.snapshots[at], guard);
    return ({ name }) => selected.has(name);
  };
  const tests = others.map((other) => selector(other, otherSide));
  const alike = groupBy(
    (isEdited ? sides.shared : sides.relabelled).filter(selector(member, side)),
    (namespace) => tests.map((test) => (test(namespace) ? 'y' : 'n')).join(''),
  );

  const found = new Map<Shortfall, string[]>();
  for (const [answers, namespaces] of alike) {
    const selecting = others.filter((_, index) => answers[index] === 'y');
    for (const reason of shortfallsOf(selecting, member)) {
      found.set(reason, [...(found.get(reason) ?? []), ...namespaces.map(({ name }) => name)]);
    }
  }
  return found;
}

function judge(
  member: Member,
  others: readonly Member[],
  { namespaced }: Lineup,
  side: Side,
  sides: Sides,
): Judgement[] {
  const anywhere = shortfallsOf(others, member);
  if (!namespaced) return anywhere.map((reason) => ({ reason, namespaces: [], partial: false }));

  const found = byNamespace(member, others, side, sides);
  const isEdited = [member, ...others].some(({ guard }) => sides.edited.has(guard));
  const partial = isEdited && !knowsNamespaces(sides.snapshots.earlier, sides.snapshots.now);
  // A loss counts before any namespace feels it, or where that cannot be seen. A gain does not.
  const unseen: Shortfall[] = side === 'earlier' ? anywhere : [];
  if (side === 'earlier' && partial && mayMissNamespaces(others, member)) {
    unseen.push('namespace-selector');
  }
  return unique([...found.keys(), ...unseen]).map((reason) => ({
    reason,
    namespaces: found.get(reason)?.sort() ?? [],
    partial,
  }));
}

/** What the guards of one side do, and their counterparts on the other do not. */
function onlyOn(side: Side, lineups: readonly Lineup[], sides: Sides): GuardChange[] {
  const keysOf = ({ guard }: Member): readonly string[] => sides.identities.get(guard) ?? [];
  const changes = lineups.flatMap((lineup) => {
    const counterparts = groupBy(
      lineup[side === 'now' ? 'earlier' : 'now'].flatMap((member) =>
        keysOf(member).map((key) => ({ key, member })),
      ),
      ({ key }) => key,
    );
    return lineup[side].flatMap((member) => {
      const others = unique(
        keysOf(member).flatMap((key) => counterparts.get(key)?.map((each) => each.member) ?? []),
      );
      // A guard with no counterpart came into the cell or left it, which `coverageChanges` tells.
      if (!member.guard.enforces || others.length === 0) return [];
      return judge(member, others, lineup, side, sides).map(({ namespaces, ...judgement }) => ({
        lineup,
        change: {
          guard: member.guard.ref,
          ...judgement,
          namespaces: namespaces.slice(0, MAX_NAMESPACES),
          namespaceCount: namespaces.length,
        },
      }));
    });
  });
  return [...groupBy(changes, ({ change }) => JSON.stringify(change)).values()].map((alike) => ({
    ...alike[0].change,
    resources: unique(alike.flatMap(({ lineup }) => [...lineup.resources])),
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
    (guard) => !edited.has(guard) && relabelled.some((namespace) => crosses(namespace, guard)),
  );
  const none = { weakened: [], strengthened: [] };
  if (edited.size + crossed.length === 0) return none;

  const identities = new Map([
    ...earlier.map((guard) => [guard, standInKeys(guard, renames)] as const),
    ...now.map((guard) => [guard, standInKeys(guard)] as const),
  ]);
  const touched = new Set([...edited, ...crossed].flatMap((guard) => identities.get(guard) ?? []));
  const isTouched = (guard: Guard): unknown =>
    identities.get(guard)?.some((key) => touched.has(key));
  const [was, is] = [earlier.filter(isTouched), now.filter(isTouched)];
  if (was.length === 0 || is.length === 0) return none;

  const lineups = lineupsOf([before, was], [after, is]);
  const sides: Sides = {
    snapshots: { earlier: before, now: after },
    identities,
    edited,
    relabelled,
    shared: edited.size > 0 ? sharedNamespaces(before, after) : [],
  };
  return {
    weakened: onlyOn('earlier', lineups, sides),
    strengthened: onlyOn('now', lineups, sides),
  };
}
