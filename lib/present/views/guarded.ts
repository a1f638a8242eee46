import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { describeSelector } from '@/lib/analysis/admission/labels';
import { describeNamespaceSelector } from '@/lib/analysis/admission/selector-words';
import { isPolicy, isWebhook, type Callee } from '@/lib/analysis/calls/callee';
import { namedResources } from '@/lib/analysis/checks/subjects';
import { policyReachOf } from '@/lib/analysis/coverage/policy-reach';
import { everydayFirst } from '@/lib/analysis/outcome/affected';
import { unique } from '@/lib/base/collections';
import type { ApiResource, Criteria, Snapshot } from '@/lib/model/snapshot/snapshot';

function guardsEverything(callee: Callee): boolean {
  return 'rules' in callee && callee.rules.some(isCatchAll);
}

/** The served resources that it names or converts. What only a catch-all reaches does not count. */
export function resourcesNamedBy(snapshot: Snapshot, callee: Callee): readonly ApiResource[] {
  if (isWebhook(callee)) return namedResources(snapshot, callee);
  if (!isPolicy(callee)) return [callee];
  if (guardsEverything(callee)) return [];
  return unique(policyReachOf(snapshot, callee).map(({ cell }) => cell.target.api));
}

/** Whether it guards any namespaced resource. */
export function reachesNamespaces(snapshot: Snapshot, callee: Callee): boolean {
  return (
    guardsEverything(callee) || resourcesNamedBy(snapshot, callee).some((api) => api.namespaced)
  );
}

const MAX_PAIR_LENGTH = 24;

/** "pods, jobs +14". Those that people know come first. */
export function summarizeResources(names: readonly string[]): string {
  const all = everydayFirst(names).map((name) => name.replace(/\..*/, ''));
  const shown = all.slice(0, all.slice(0, 2).join().length > MAX_PAIR_LENGTH ? 1 : 2);
  const more = all.length - shown.length;
  return `${shown.join(', ')}${more > 0 ? ` +${more}` : ''}`;
}

export function describeGuarded(snapshot: Snapshot, callees: readonly Callee[]): string {
  if (callees.some(guardsEverything)) return 'every resource';
  const named = callees.flatMap((callee) => resourcesNamedBy(snapshot, callee));
  return summarizeResources(named.map(({ name }) => name)) || 'nothing';
}

/** In words. Empty for one that selects everything. */
export type Selectors = Readonly<Record<'namespace' | 'object', string>>;

export function selectorsOf({ namespaceSelector, objectSelector }: Criteria): Selectors {
  return {
    namespace: describeNamespaceSelector(namespaceSelector),
    object: describeSelector(objectSelector),
  };
}
