// Pods, Events and the other kinds that help to diagnose a backend. A dump holds far more than matter.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, sortBy, type NonEmpty } from '@/lib/base/collections';
import { blockedWorkloads, missingAmong } from '@/lib/model/inputs/event-sampling';
import type { Referenced } from '@/lib/model/inputs/input-kind';
import {
  anyMutatesReplicaSets,
  referenceKey,
  serviceKeyOf,
  servicesNamedBy,
} from '@/lib/model/inputs/scopes';
import { descriptorOf } from '@/lib/model/snapshot/inputs';
import {
  objectKey,
  type ClusterObject,
  type ConfigurationObject,
} from '@/lib/model/snapshot/objects';
import { quote } from './located';
import type { FoundObject } from './read-object';

export function isDiagnostic(object: ClusterObject): boolean {
  return descriptorOf(object).diagnostic !== undefined;
}

export function referencedIn(objects: readonly ClusterObject[]): Referenced {
  const events = objects.filter((object) => object.kind === 'Event');
  const configurations = objects.filter((object): object is ConfigurationObject =>
    object.kind.endsWith('WebhookConfiguration'),
  );
  const crds = objects.filter((object) => object.kind === 'CustomResourceDefinition');
  const backends = servicesNamedBy([...configurations, ...crds]);
  const wanted = new Set(backends.map(referenceKey));
  return {
    configurations,
    mutatesReplicaSets: anyMutatesReplicaSets(objects),
    backends,
    services: objects
      .filter((object) => object.kind === 'Service')
      .filter(({ metadata }) => wanted.has(referenceKey(metadata))),
    endpointSlices: objects
      .filter((object) => object.kind === 'EndpointSlice')
      .filter((slice) => wanted.has(serviceKeyOf(slice))),
    blocked: blockedWorkloads(events, Infinity),
  };
}

/** An Event that was listed twice, as in both its APIs, may have been repeated in between. */
function latestOf(copies: NonEmpty<FoundObject>, notes: string[]): FoundObject {
  const countOf = ({ object }: FoundObject): number => (object.kind === 'Event' ? object.count : 0);
  const latest = copies.reduce((best, copy) => (countOf(copy) < countOf(best) ? best : copy));
  const { object, origin } = latest;
  if (object.kind !== 'Event' && copies.some((copy) => !isDeepStrictEqual(copy.object, object))) {
    notes.push(
      `${object.kind} ${quote(object.metadata.name)} is defined twice, with different contents. The one at ${origin.file}:${origin.line} is used.`,
    );
  }
  return latest;
}

/**
 * Keeps the diagnostic objects that a live source would watch. Partial manifests may be applied to
 * a cluster that has other backends, so of those only kinds with a size limit are filtered.
 */
export function narrowDiagnostics(
  diagnostics: readonly FoundObject[],
  others: readonly ClusterObject[],
  complete: boolean,
): { kept: FoundObject[]; notes: string[]; deleted: string[] } {
  const all = [...others, ...diagnostics.map(({ object }) => object)];
  const referenced = referencedIn(all);
  const byKind = groupBy(complete ? all : [], ({ kind }): string => kind);
  const notes: string[] = [];
  const byFile = sortBy(diagnostics, ({ origin }) => origin.file);
  const kept = [...groupBy(byFile, ({ object }) => descriptorOf(object))].flatMap(
    ([{ scope }, found]) => {
      const narrowed = scope !== 'whole-cluster' && (complete || scope.bound) ? scope : undefined;
      const keeps = narrowed?.keeps(referenced);
      const wanted = keeps ? found.filter(({ object }) => keeps(object)) : found;
      const distinct = [...groupBy(wanted, ({ object }) => objectKey(object)).values()].map(
        (copies) => latestOf(copies, notes),
      );
      if (!narrowed?.bound || distinct.length <= narrowed.bound.max) return distinct;
      const chosen = new Set(narrowed.bound.choose(distinct.map(({ object }) => object)));
      return distinct.filter(({ object }) => chosen.has(object));
    },
  );
  return { kept, notes, deleted: missingAmong(referenced.blocked, (kind) => byKind.get(kind)) };
}
