// Which requests fail with some webhooks: all that they select, and not only those that were tried.
import { describeSelector, selects } from '@/lib/analysis/admission/labels';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { callStateOf } from '@/lib/analysis/calls/state';
import { selectedNamespaces } from '@/lib/analysis/coverage/blast-radius';
import { callsOf } from '@/lib/analysis/coverage/coverage';
import { unique, uniqueBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { LabelSelector } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  type Criteria,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { impactsOf, type Impact } from './impact';

export interface Affected {
  /** Such as `pods/exec`. Those that people know come first. */
  readonly resources: readonly string[];
  readonly namespaces: readonly string[];
  /** The first of the resources is pods, and creating them is affected. */
  readonly stopsPods?: boolean;
  /** The namespaces of the first resource, and the cluster's total. Unset if it is cluster-scoped. */
  readonly where?: { readonly names: readonly string[]; readonly total?: number };
  /** Set if only some of its requests are: which, such as "those labelled tier=web". */
  readonly only?: string;
}

/** The resources that everyone writes, most missed first. */
export const EVERYDAY_RESOURCES: readonly string[] = [
  'pods',
  'deployments.apps',
  'statefulsets.apps',
  'daemonsets.apps',
  'jobs.batch',
  'services',
  'configmaps',
  'secrets',
  'ingresses.networking.k8s.io',
  'namespaces',
];

export function everydayRank(name: string): number {
  const rank = EVERYDAY_RESOURCES.indexOf(name);
  return rank < 0 ? EVERYDAY_RESOURCES.length : rank;
}

export function everydayFirst(names: Iterable<string>): string[] {
  return unique(names).sort((a, b) => everydayRank(a) - everydayRank(b));
}

export function describeResources(names: readonly string[]): string {
  const [first, ...others] = everydayFirst(names);
  return others.length > 1
    ? `${first} and ${others.length} more resources`
    : listOf(everydayFirst(names));
}

/** Reads on from a verb. `total` is the number of namespaces in the cluster, if that is known. */
export function inNamespaces(
  names: readonly string[],
  total?: number,
  every: 'every' | 'any' = 'every',
): string {
  const [first, ...others] = names;
  if (!first) return '';
  if (total && names.length >= total) return ` in ${every} namespace`;
  if (others.length < 2) return ` in ${listOf(names)}`;
  if (!total) return ` in ${first} and ${others.length} more namespaces`;
  return ` in ${names.length} of ${total} namespaces`;
}

export function optsIn(selector: LabelSelector): boolean {
  return selects(selector, { labels: {} }) === false;
}

/** Which objects it takes, if not all. */
export function objectLimitOf({ objectSelector, matchConditions }: Webhook): string | undefined {
  if (optsIn(objectSelector)) return `those labelled ${describeSelector(objectSelector)}`;
  return matchConditions.length > 0 ? 'those that meet its matchConditions' : undefined;
}

function limitOf(snapshot: Snapshot, webhook: Webhook): string | undefined {
  const { share, outage: { counts } = {} } = callStateOf(snapshot, webhook);
  if (share === 'some') {
    const percent = counts && Math.round((100 * counts.failed) / counts.calls);
    return percent ? `${percent}% of calls fail` : 'some calls succeed';
  }
  return objectLimitOf(webhook);
}

export function seesNewPods(snapshot: Snapshot, webhook: Webhook): boolean {
  return callsOf(snapshot, webhook).some(
    ({ cell }) => cell.operation === 'CREATE' && resourcePath(cell.target) === 'pods',
  );
}

export function isNamespaced(snapshot: Snapshot, path: string): boolean {
  return lookup(snapshot).resources.get(path.split('/')[0] ?? '')?.namespaced ?? false;
}

/** A dump that lists its namespaces is taken at its word. */
function assumedIn({ assumedNamespaces, namespaces }: Snapshot): readonly string[] {
  return assumedNamespaces.length < namespaces.length ? assumedNamespaces : [];
}

export function namespaceCount(snapshot: Snapshot): number | undefined {
  const total = snapshot.namespaces.length - assumedIn(snapshot).length;
  return provesAbsence(snapshot, 'namespaces') ? total : undefined;
}

/** Those that any of these selects. */
export function namespacesOfAny(
  snapshot: Snapshot,
  guards: readonly Pick<Criteria, 'namespaceSelector'>[],
): string[] {
  const selectors = uniqueBy(guards, ({ namespaceSelector }) => JSON.stringify(namespaceSelector));
  const names = unique(selectors.flatMap((guard) => selectedNamespaces(snapshot, guard)));
  return names.filter((name) => !assumedIn(snapshot).includes(name)).sort();
}

export function affectedBy(
  snapshot: Snapshot,
  webhooks: readonly Webhook[],
  impact: Impact,
): Affected {
  const reached = webhooks.map((webhook) => ({
    webhook,
    paths: impactsOf(snapshot, webhook)[impact],
  }));
  const resources = everydayFirst(reached.flatMap(({ paths }) => paths));
  const [lead = ''] = resources;
  const namespacesOf = (some: typeof reached): string[] =>
    namespacesOfAny(
      snapshot,
      some.map(({ webhook }) => webhook),
    );

  const onAny = reached.filter(({ paths }) => paths.includes(lead));
  const onPodCreation = onAny.filter(
    ({ webhook }) => lead === 'pods' && seesNewPods(snapshot, webhook),
  );
  const onLead = onPodCreation.length > 0 ? onPodCreation : onAny;
  const takeAll = onLead.filter(({ webhook }) => !limitOf(snapshot, webhook));
  const names = namespacesOf(namespacesOf(takeAll).length > 0 ? takeAll : onLead);
  return {
    resources,
    namespaces: namespacesOf(
      reached.filter(({ paths }) => paths.some((path) => isNamespaced(snapshot, path))),
    ),
    stopsPods: onPodCreation.length > 0,
    where: isNamespaced(snapshot, lead) ? { names, total: namespaceCount(snapshot) } : undefined,
    only: takeAll.length === 0 && onLead[0] ? limitOf(snapshot, onLead[0].webhook) : undefined,
  };
}

/** "Pods cannot be created in 26 of 28 namespaces". */
export function describeAffected(
  { resources, stopsPods, where, only }: Affected,
  impact: Impact,
): string {
  const which = only ? ` (${only})` : '';
  const { names = [], total } = where ?? {};
  const place = (every: 'every' | 'any'): string =>
    total && names.length === 0 ? ' in namespaces that opt in' : inNamespaces(names, total, every);
  if (impact === 'refused' && stopsPods) {
    // "Not in every namespace" would say that some are spared.
    return `${only ? 'Some pods' : 'Pods'} cannot be created${place('any')}${which}`;
  }
  const writes = `${only ? 'Some writes' : 'Writes'} to ${describeResources(resources) || 'some resources'}`;
  return `${writes} ${impact === 'refused' ? 'are refused' : 'pass unchecked'}${place('every')}${which}`;
}
