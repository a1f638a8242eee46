// Rancher's support-bundle-kit, which Harvester and Longhorn use too, replaces each `""` and `null`
// in the API server's JSON with `"null"`.
import { isRecord } from '@/lib/base/collections';
import type { Located } from './located';
import { metadataOf } from './untyped';

const TEXT_MAPS = new Set(['labels', 'annotations', 'matchLabels', 'selector', 'nodeSelector']);

/** It makes a List of the API server's list and keeps the resourceVersion, which kubectl leaves empty. */
export function isRancherList({ file, value }: Located): boolean {
  if (!isRecord(value) || value.kind !== 'List') return false;
  const hasVersion = Boolean(metadataOf(value).resourceVersion);
  return hasVersion || /(^|[\\/])yamls[\\/](cluster|namespaced)[\\/]/.test(file);
}

function restore(value: unknown, field = ''): unknown {
  // A text that ends in a quote ends in `\""`, so it is hit too.
  if (typeof value === 'string') return value === 'null' ? '' : value.replace(/"null$/, '"');
  if (Array.isArray(value)) return value.map((item) => restore(item));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== 'null' || TEXT_MAPS.has(field))
      .map(([key, child]) => [key, restore(child, key)]),
  );
}

/** Other tools' documents stay as they are. */
export function withEmptyValuesRestored(document: Located): Located {
  return isRancherList(document) ? { ...document, value: restore(document.value) } : document;
}
