import type { Labels, ObjectMeta } from './kubernetes';

export function identityOf({ name, namespace, uid, deletionTimestamp }: ObjectMeta): ObjectMeta {
  return { name, namespace, uid, deletionTimestamp };
}

export function onlyKeys(
  labels: Labels | undefined,
  wanted: (key: string) => boolean,
): Labels | undefined {
  return labels && Object.fromEntries(Object.entries(labels).filter(([key]) => wanted(key)));
}
