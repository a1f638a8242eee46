import { groupBy } from '@/lib/base/collections';
import type { Criteria, Rule } from '@/lib/model/snapshot/snapshot';
import type { VersionedResource } from './versioned-resource';
import { splitResource } from './rules';

/**
 * Finds the few webhooks or policies whose rules could concern a versioned resource, in their given order,
 * so that work grows with the size of a cluster and not with its square.
 */
export function indexByRules<T extends Criteria>(
  subjects: readonly T[],
  rulesOf = (subject: T): readonly Rule[] => subject.rules,
): (target: VersionedResource) => T[] {
  const entries = subjects.flatMap((subject, position) =>
    rulesOf(subject).flatMap(({ apiGroups, resources }) =>
      apiGroups.flatMap((group) =>
        resources.map((entry) => ({ group, resource: splitResource(entry).resource, position })),
      ),
    ),
  );
  const byGroup = new Map(
    [...groupBy(entries, ({ group }) => group)].map(([group, inGroup]) => [
      group,
      groupBy(inGroup, ({ resource }) => resource),
    ]),
  );

  return (target) => {
    const positions = new Set<number>();
    function addFrom(group: string): void {
      const inGroup = byGroup.get(group);
      inGroup?.get('*')?.forEach(({ position }) => positions.add(position));
      inGroup?.get(target.resource)?.forEach(({ position }) => positions.add(position));
    }
    addFrom('*');
    addFrom(target.group);
    for (const { group } of target.equivalents) if (group !== target.group) addFrom(group);
    return [...positions].sort((a, b) => a - b).map((position) => subjects[position] as T);
  };
}

/** A rule for every resource of every group, as a policy engine registers. */
export function isCatchAll({ apiGroups, resources }: Rule): boolean {
  return apiGroups.includes('*') && resources.some((each) => each === '*' || each.startsWith('*/'));
}
