import { isDeepStrictEqual } from 'node:util';
import { groupBy, sortBy, type NonEmpty } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { objectKey } from '@/lib/model/snapshot/objects';
import { quote } from './located';
import type { FoundObject } from './read-object';

function conflict(first: FoundObject, second: FoundObject, difference: string): UserError {
  const { kind, metadata } = first.object;
  const [here, there] = [first, second].map(({ origin }) => `${origin.file}:${origin.line}`);
  return new UserError(
    `${kind} ${quote(metadata.name)} is defined twice, with ${difference}: at ${here} and at ${there}. ` +
      'Keep one, or compare them with "hookscope diff".',
  );
}

/** Projects that share a namespace each declare it with labels of their own, and it gets them all. */
function mergeNamespaces(copies: NonEmpty<FoundObject>): FoundObject {
  const declared = copies.flatMap((copy) =>
    Object.entries(copy.object.metadata.labels ?? {}).map(([key, value]) => ({ key, value, copy })),
  );
  const labels = sortBy(
    groupBy(declared, ({ key }) => key),
    ([key]) => key,
  ).map(([key, [first, ...others]]) => {
    const rival = others.find(({ value }) => value !== first.value);
    if (rival) throw conflict(first.copy, rival.copy, `different values of label ${quote(key)}`);
    return [key, first.value] as const;
  });
  // A copy from a cluster knows the uid that owner references point at.
  const base = copies.find(({ object }) => object.metadata.uid) ?? copies[0];
  const other = copies.find(
    ({ object: { metadata } }) => metadata.uid && metadata.uid !== base.object.metadata.uid,
  );
  if (other) throw conflict(base, other, 'different uids');
  const metadata = { ...base.object.metadata, labels: Object.fromEntries(labels) };
  return { ...base, object: { ...base.object, metadata } };
}

function mergeCopies(copies: NonEmpty<FoundObject>): FoundObject {
  const [first] = copies;
  const rival = copies.find(({ object }) => !isDeepStrictEqual(object, first.object));
  if (!rival) return first;
  if (first.object.kind === 'Namespace') return mergeNamespaces(copies);
  throw conflict(first, rival, 'different contents');
}

/** One of each object, sorted by key, whatever order the files came in. */
export function mergeObjects(found: readonly FoundObject[]): FoundObject[] {
  const byFile = sortBy(found, ({ origin }) => origin.file);
  const groups = groupBy(byFile, ({ object }) => objectKey(object));
  return sortBy(groups, ([key]) => key).map(([, copies]) => mergeCopies(copies));
}
