// What a guard that came into a cell, or left it, is worth there.
import { selectsEverything } from '@/lib/analysis/admission/labels';
import { groupBy } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { lookup } from '@/lib/model/snapshot/lookup';
import { resourceName, type Snapshot } from '@/lib/model/snapshot/snapshot';
import type { CoverageChange } from './coverage-changes';
import { MAX_NAMES, type Stakes } from './effect';
import { guardKey, guardsByKey, type Guard } from './guards';
import { knowsNamespaces, namespacesOf, obeysNamespaceSelector } from './namespaces';

export type StakedChange = CoverageChange & Stakes;

const namedAs = memoize((selected: ReadonlySet<string>): Stakes => ({
  namespaces: { names: [...selected].slice(0, MAX_NAMES), count: selected.size, partial: false },
}));

const EVERYWHERE: Stakes = {};
const AUDIT_ONLY: Stakes = { idle: 'audit-only' };
const NOWHERE: Stakes = { idle: 'no-namespace' };

/** Equal stakes are the same object. */
function stakesOf(guard: Guard | undefined, namespaced: boolean, snapshot: Snapshot): Stakes {
  if (!guard) return EVERYWHERE;
  if (!guard.enforces) return AUDIT_ONLY;
  if (!namespaced || selectsEverything(guard.namespaceSelector)) return EVERYWHERE;
  if (!knowsNamespaces(snapshot)) return EVERYWHERE;
  const selected = namespacesOf(snapshot, guard);
  return selected.size === 0 ? NOWHERE : namedAs(selected);
}

/** Splits each change by its guards' stakes. `snapshot` is the side that has these guards. */
export function withStakes(changes: readonly CoverageChange[], snapshot: Snapshot): StakedChange[] {
  const guards = guardsByKey(snapshot);
  const known = [new Map<string, Stakes>(), new Map<string, Stakes>()] as const;
  return changes.flatMap((change) => {
    const api = lookup(snapshot).resources.get(resourceName(change.resource, change.group));
    const namespaced = api !== undefined && obeysNamespaceSelector(api);
    const byKey = known[namespaced ? 1 : 0];
    const groups = groupBy([...change.webhooks, ...change.policies], (ref) => {
      const key = guardKey(ref);
      if (!byKey.has(key)) byKey.set(key, stakesOf(guards.get(key), namespaced, snapshot));
      return byKey.get(key);
    });
    return [...groups].map(([stakes, refs]) => ({
      ...change,
      ...stakes,
      webhooks: refs.filter((ref) => 'webhook' in ref),
      policies: refs.filter((ref) => 'policy' in ref),
    }));
  });
}
