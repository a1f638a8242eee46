import { getOrInsert } from '@/lib/base/collections';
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
  // By group, and then by resource.
  const index = new Map<string, Map<string, number[]>>();
  for (const [position, subject] of subjects.entries()) {
    for (const { apiGroups, resources } of rulesOf(subject)) {
      for (const group of apiGroups) {
        const inGroup = getOrInsert(index, group, new Map<string, number[]>());
        for (const each of resources) {
          getOrInsert(inGroup, splitResource(each).resource, []).push(position);
        }
      }
    }
  }

  return (target) => {
    const positions = new Set<number>();
    function addFrom(group: string): void {
      const inGroup = index.get(group);
      inGroup?.get('*')?.forEach((position) => positions.add(position));
      inGroup?.get(target.resource)?.forEach((position) => positions.add(position));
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
