// The writes that a loss would refuse or leave unchecked, summed up.
import { failingShare } from '@/lib/analysis/calls/state';
import { webhookNames } from '@/lib/analysis/checks/subjects';
import { cellsCalling, cellsIn, type Cell } from '@/lib/analysis/coverage/coverage';
import {
  describeResources,
  everydayRank,
  inNamespaces,
  objectLimitOf,
} from '@/lib/analysis/outcome/affected';
import { IMPACTS, type Impact } from '@/lib/analysis/outcome/impact';
import { groupBy, unique, type NonEmpty } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Operation } from '@/lib/model/inputs/kubernetes';
import { lookup } from '@/lib/model/snapshot/lookup';
import { webhookKey, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { summarizeCells, type CellRange } from '@/lib/questions/diff/summarize-cells';
import { harmsOf, harmKeyOf, type Harm, type BeforeAndAfter } from './harm';

/** One harm, to every combination of its operations, resources and namespaces. */
export interface Writes extends Harm, CellRange {
  readonly message: string;
}

type WriteGroup = Omit<Writes, 'message'> & { readonly namespaced: boolean };

const VERBS: Record<Operation, string> = {
  CREATE: 'create',
  UPDATE: 'update',
  DELETE: 'delete',
  CONNECT: 'connect to',
};

function touchedCells({ before, after }: BeforeAndAfter): Cell[] {
  const remaining = lookup(after).webhooks;
  const webhooks = before.webhooks.filter(
    (each) =>
      !remaining.has(webhookKey(each)) || failingShare(after, each) !== failingShare(before, each),
  );
  const unconverted = after.resources.filter(
    (api) => failingShare(after, api) && failingShare(after, api) !== failingShare(before, api),
  );
  return unique([
    ...webhooks.flatMap((each) => cellsCalling(before, each)),
    ...unconverted.flatMap((api) => cellsIn(before, api)),
  ]).filter(({ target }) => lookup(after).resources.has(target.api.name));
}

function whereOf(after: Snapshot, groups: readonly WriteGroup[], every = 'every'): string {
  if (!groups.every(({ namespaced }) => namespaced)) return '';
  const namespaces = unique(groups.flatMap((group) => group.namespaces ?? [])).sort();
  if (namespaces.length === 0) return ' in the namespaces that are selected';
  if (namespaces.length === after.namespaces.length) return ` in ${every} namespace`;
  // A tenant's name says more than the name of a namespace that every cluster has.
  const isStandard = (name: string): number => Number(/^(kube-.*|default|.*-system)$/.test(name));
  return inNamespaces(namespaces.toSorted((a, b) => isStandard(a) - isStandard(b)));
}

/** Such as " (those labelled tier=web)", where one thing limits all of these. */
function whichOf(before: Snapshot, groups: readonly WriteGroup[]): string {
  if (groups.some(({ certain }) => certain)) return '';
  const webhooks = groups
    .flatMap((group) => group.webhooks)
    .flatMap((each) => lookup(before).webhooks.get(webhookKey(each)) ?? []);
  const [limit, ...others] = unique(webhooks.map(objectLimitOf));
  return limit && others.length === 0 ? ` (${limit})` : '';
}

function describeGroup({ before, after }: BeforeAndAfter, group: WriteGroup): string {
  const { result, certain, operations, resources, versions, webhooks } = group;
  const what = `${listOf(operations.map((each) => VERBS[each]))} ${describeResources(resources)}`;
  const inVersions = versions.length > 0 ? ` as ${listOf(versions)}` : '';
  const names = webhookNames(webhooks);
  const fate =
    result === 'unchecked'
      ? `pass unchecked by ${names}`
      : `be refused, because ${names ? `calls to ${names} fail` : 'conversion fails'}`;
  return `${certain ? 'Requests' : 'Some requests'} to ${what}${inVersions}${whereOf(after, [group])}${whichOf(before, [group])} would ${fate}.`;
}

function rankOf({ result, certain, resources, operations }: WriteGroup): number {
  const everyday = resources.reduce((best, name) => Math.min(best, everydayRank(name)), Infinity);
  return (
    1000 * IMPACTS.indexOf(result) +
    10 * everyday +
    2 * Number(!operations.includes('CREATE')) +
    Number(!certain)
  );
}

export function stopsPods({ result, resources, operations }: Omit<Writes, 'message'>): boolean {
  return result === 'refused' && resources.includes('pods') && operations.includes('CREATE');
}

function describeWrites(sides: BeforeAndAfter, groups: readonly WriteGroup[]): string {
  const { after, before } = sides;
  const resources = unique(groups.flatMap((group) => group.resources));
  const places = unique(groups.map((group) => whereOf(after, [group])));
  const where = resources.length === 1 || places.length === 1 ? whereOf(after, groups) : '';
  const writes = groups.every(({ certain }) => certain) ? 'writes' : 'some writes';
  return `${writes} to ${describeResources(resources)}${where}${whichOf(before, groups)}`;
}

/** One clause for groups that have the same result. What is certain is told apart from what is not. */
function summarize(sides: BeforeAndAfter, groups: NonEmpty<WriteGroup>): string {
  const fate = groups[0].result === 'refused' ? 'be refused' : 'pass unchecked';
  const clauseOf = (some: readonly WriteGroup[]): string => {
    const parts = [true, false]
      .map((wanted) => some.filter(({ certain }) => certain === wanted))
      .filter((alike) => alike.length > 0);
    return `${parts.map((alike) => describeWrites(sides, alike)).join(' and ')} would ${fate}`;
  };

  const pods = groups.filter(stopsPods);
  if (pods.length === 0) return clauseOf(groups);
  const allPods = pods.filter(({ certain }) => certain);
  const [who, told] = allPods.length > 0 ? ['pods', allPods] : ['some pods', pods];
  const rest = groups
    .map((group) => ({
      ...group,
      resources: group.resources.filter((name) => name.split('/')[0] !== 'pods'),
    }))
    .filter(({ resources }) => resources.length > 0);
  const also = rest.length > 0 ? `, and ${clauseOf(rest)}` : '';
  return `${who} could not be created${whereOf(sides.after, told, 'any')}${whichOf(sides.before, told)}${also}`;
}

export interface HarmedWrites {
  /** Refusals first, and among them the most commonly written resources. */
  readonly writes: readonly Writes[];
  /** A clause for each result that occurs. */
  readonly clauses: Partial<Record<Impact, string>>;
}

/** Requests that fail already are left out. */
export function harmedWrites(sides: BeforeAndAfter): HarmedWrites {
  const alikeCells = groupBy(touchedCells(sides), (cell) => harmKeyOf(sides, cell));
  const facts = [...alikeCells.values()].flatMap((cells) =>
    harmsOf(sides, cells[0]).flatMap((harm) => {
      const fact = { ...harm, namespaced: cells[0].target.api.namespaced };
      return cells.map(({ target, operation }) => ({ fact, target, operation }));
    }),
  );
  const groups = summarizeCells(sides.after, facts)
    .map(({ fact, ...range }): WriteGroup => ({ ...fact, ...range }))
    .sort((a, b) => rankOf(a) - rankOf(b));

  const byResult = groupBy(groups, ({ result }) => result);
  return {
    writes: groups.map((group) => {
      const { namespaced, ...writes } = group;
      return { ...writes, message: describeGroup(sides, group) };
    }),
    clauses: Object.fromEntries(
      [...byResult].map(([result, alike]) => [result, summarize(sides, alike)]),
    ),
  };
}
