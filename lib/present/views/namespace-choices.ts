import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** What a namespace picker needs, in a size that does not grow with the cluster. */
export interface NamespaceChoices {
  /** All of them, or where there are too many, some that hold the text chosen so far. */
  readonly names: readonly string[];
  readonly isPartial: boolean;
  readonly isChosenKnown: boolean;
}

const MAX_LISTED = 100;
const MAX_SUGGESTED = 20;

export function namespaceChoices(snapshot: Snapshot, chosen = ''): NamespaceChoices {
  const { namespaces } = lookup(snapshot);
  const all = [...namespaces.keys()];
  const isPartial = all.length > MAX_LISTED;
  return {
    names: isPartial ? all.filter((name) => name.includes(chosen)).slice(0, MAX_SUGGESTED) : all,
    isPartial,
    isChosenKnown: namespaces.has(chosen),
  };
}
