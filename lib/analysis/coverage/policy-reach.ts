import { derived } from '@/lib/base/derived';
import type { Policy, PolicyBinding, Snapshot } from '@/lib/model/snapshot/snapshot';
import { selectedNamespaces } from './blast-radius';
import { allCells, isCall, type Cell } from './coverage';

/** A cell, and the bindings through which a policy applies to at least some of its requests. */
export interface PolicyReach {
  readonly cell: Cell;
  readonly bindings: readonly PolicyBinding[];
}

export const policyReachOf = derived((snapshot: Snapshot, policy: Policy): readonly PolicyReach[] =>
  allCells(snapshot).flatMap((cell) => {
    const entries = cell.policies.filter((entry) => entry.policy === policy && isCall(entry));
    return entries.length > 0 ? { cell, bindings: entries.map(({ binding }) => binding) } : [];
  }),
);

/** A namespace must pass the policy's selector and the binding's. */
export function namespacesBound(
  snapshot: Snapshot,
  policy: Policy,
  binding: PolicyBinding,
): string[] {
  const ofPolicy = new Set(selectedNamespaces(snapshot, policy));
  return selectedNamespaces(snapshot, binding).filter((name) => ofPolicy.has(name));
}
