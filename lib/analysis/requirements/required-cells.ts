import { resourcePath, versionedResourcesOf } from '@/lib/analysis/admission/versioned-resource';
import { splitResource } from '@/lib/analysis/admission/rules';
import { cellsIn, type Cell } from '@/lib/analysis/coverage/coverage';
import { unique } from '@/lib/base/collections';
import { listOf, nearMatches } from '@/lib/base/words';
import type { Requirement } from '@/lib/model/config/config';
import type { Operation } from '@/lib/model/inputs/kubernetes';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { resolveResource, similarResources } from '@/lib/model/snapshot/resolve';
import { provesAbsence, type Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Judgement } from './judgement';

interface RequiredCells extends Pick<Judgement, 'mistakes' | 'unjudged'> {
  readonly cells: readonly Cell[];
}

const NOTHING: RequiredCells = { cells: [], mistakes: [], unjudged: [] };

function mistake(part: string, reason: string): RequiredCells {
  return { ...NOTHING, mistakes: [{ part, reason }] };
}

function unjudged(part: string, reason: string): RequiredCells {
  return { ...NOTHING, unjudged: [{ part, reason }] };
}

export function didYouMean([nearest]: readonly string[]): string {
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}

function missingResource(snapshot: Snapshot, name: string): RequiredCells {
  const [, ...labels] = name.split('.');
  const group = labels.join('.');
  const names = group ? snapshot.resources.map((api) => api.name) : [];
  const similar = didYouMean([...nearMatches(name, names), ...similarResources(snapshot, name)]);
  const isAbsent =
    provesAbsence(snapshot, ...API_INPUTS) && !snapshot.unlistedGroups.includes(group);
  return isAbsent
    ? mistake(name, `The cluster has no resource "${name}".${similar}`)
    : unjudged(name, `It is unknown whether the cluster has a resource "${name}".${similar}`);
}

function cellsNamed(
  snapshot: Snapshot,
  entry: string,
  operations: readonly Operation[],
): RequiredCells {
  const { resource, subresource } = splitResource(entry);
  const choices = resolveResource(snapshot, resource);
  const [api, other] = choices;
  if (!api) return missingResource(snapshot, resource);
  if (other) {
    const names = choices.map(({ name }) => name);
    return mistake(resource, `"${resource}" is ambiguous. Choose from ${listOf(names, 8)}.`);
  }

  const targets = versionedResourcesOf(snapshot, api);
  const named = targets.filter((each) => subresource === '*' || each.subresource === subresource);
  if (named.length === 0) {
    const similar = didYouMean(nearMatches(entry, targets.map(resourcePath)));
    return mistake(entry, `The cluster does not serve "${entry}".${similar}`);
  }
  const cells = cellsIn(snapshot, api).filter(
    ({ target, operation }) =>
      named.some(({ subresource }) => subresource === target.subresource) &&
      operations.includes(operation),
  );
  if (cells.length > 0) return { ...NOTHING, cells };

  const available = listOf(named.flatMap((each) => each.operations));
  return unjudged(
    entry,
    available
      ? `${entry} has only ${available}, which the requirement's operations leave out.`
      : `Requests for ${entry} never pass admission.`,
  );
}

/** Every served version of a requirement's resources, with each of its operations that they have. */
export function requiredCells(
  snapshot: Snapshot,
  { resources, operations }: Requirement,
): RequiredCells {
  const parts = resources.map((entry) => cellsNamed(snapshot, entry, operations));
  return {
    cells: unique(parts.flatMap(({ cells }) => cells)),
    mistakes: parts.flatMap(({ mistakes }) => mistakes),
    unjudged: parts.flatMap(({ unjudged }) => unjudged),
  };
}
