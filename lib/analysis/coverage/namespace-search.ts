// Finds the namespaces that selectors pass, without testing thousands of them for each selector.
import type {
  NamespaceObject,
  LabelRequirement,
  LabelSelector,
} from '@/lib/model/snapshot/objects';
import { meets, requirementsOf } from '@/lib/analysis/admission/labels';
import { getOrInsert, groupBy, own, unique } from '@/lib/base/collections';
import { memoize, memoizeByText } from '@/lib/base/memoize';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

type Namespaces = readonly NamespaceObject[];

const byLabelKey = memoize((namespaces: Namespaces) => {
  const index = new Map<string, NamespaceObject[]>();
  for (const namespace of namespaces) {
    for (const key of Object.keys(namespace.metadata.labels ?? {})) {
      getOrInsert(index, key, []).push(namespace);
    }
  }
  const byValue = memoizeByText(Infinity, (key) =>
    groupBy(index.get(key) ?? [], ({ metadata }) => metadata.labels?.[key]),
  );
  return { withKey: (key: string) => index.get(key) ?? [], byValue };
});

/** No namespace outside these can meet the requirement. */
function candidatesFor(
  namespaces: Namespaces,
  { key, operator, values = [] }: LabelRequirement,
): Namespaces {
  if (operator === 'Exists') return byLabelKey(namespaces).withKey(key);
  if (operator !== 'In') return namespaces;
  return unique(values).flatMap((value) => byLabelKey(namespaces).byValue(key).get(value) ?? []);
}

/** The names of the namespaces, up to `limit`, that pass all of the selectors. */
export function namespacesPassing(
  { namespaces }: Snapshot,
  selectors: readonly LabelSelector[],
  limit = Infinity,
): string[] {
  const requirements = selectors.flatMap(requirementsOf);
  const candidates = requirements
    .map((requirement) => candidatesFor(namespaces, requirement))
    .reduce((fewest, each) => (each.length < fewest.length ? each : fewest), namespaces);
  const found: string[] = [];
  for (const { metadata } of candidates) {
    if (!requirements.every((each) => meets(each, own(metadata.labels, each.key)))) continue;
    found.push(metadata.name);
    if (found.length === limit) break;
  }
  return found;
}
