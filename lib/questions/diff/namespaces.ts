// Which namespaces a comparison has to look at. There can be ten thousand, and one changes each second.
import { isDeepStrictEqual } from 'node:util';
import { describeSelector, selects } from '@/lib/analysis/admission/labels';
import { derived } from '@/lib/base/derived';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Labels, LabelSelector, NamespaceObject } from '@/lib/model/snapshot/objects';
import { provesAbsence, type ApiResource, type Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Guard } from './guards';

/** One that both sides have. A namespace that comes or goes gains and loses nothing. */
export interface NamespacePair {
  readonly name: string;
  readonly earlier: Labels;
  readonly now: Labels;
}

export function knowsNamespaces(...sides: readonly Snapshot[]): boolean {
  return sides.every((snapshot) => provesAbsence(snapshot, 'namespaces'));
}

/** A namespaceSelector also tests a Namespace that is itself being written. */
export function obeysNamespaceSelector({ namespaced, plural }: ApiResource): boolean {
  return namespaced || plural === 'namespaces';
}

function pairUp(before: Snapshot, namespaces: readonly NamespaceObject[]): NamespacePair[] {
  const earlierOnes = lookup(before).namespaces;
  return namespaces.flatMap(({ metadata: { name, labels: now = {} } }) => {
    const earlier = earlierOnes.get(name);
    return earlier ? { name, earlier: earlier.metadata.labels ?? {}, now } : [];
  });
}

export function sharedNamespaces(before: Snapshot, after: Snapshot): NamespacePair[] {
  return pairUp(before, after.namespaces);
}

export function relabelledNamespaces(before: Snapshot, after: Snapshot): NamespacePair[] {
  if (before.namespaces === after.namespaces) return [];
  const kept = new Set(before.namespaces);
  const touched = after.namespaces.filter((namespace) => !kept.has(namespace));
  return pairUp(before, touched).filter(({ earlier, now }) => !isDeepStrictEqual(earlier, now));
}

/** Whether its new labels take a namespace into a guard's selector, or out of it. */
export function crosses({ earlier, now }: NamespacePair, { namespaceSelector }: Guard): boolean {
  return (
    selects(namespaceSelector, { labels: earlier }) !== selects(namespaceSelector, { labels: now })
  );
}

/** Hundreds of policies may share a selector. */
const selectionsIn = derived(({ namespaces }: Snapshot) => {
  const selections = new Map<string, ReadonlySet<string>>();
  return (selector: LabelSelector): ReadonlySet<string> => {
    const text = describeSelector(selector);
    const names =
      selections.get(text) ??
      new Set(
        namespaces
          .filter(({ metadata: { labels = {} } }) => selects(selector, { labels }))
          .map(({ metadata }) => metadata.name),
      );
    selections.set(text, names);
    return names;
  };
});

export const namespacesOf = derived((snapshot: Snapshot, guard: Guard) =>
  selectionsIn(snapshot)(guard.namespaceSelector),
);
