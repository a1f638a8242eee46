import { identityOf } from '@/lib/model/inputs/trimming';
import { descriptorOf } from './inputs';
import type { ClusterObject } from './objects';

/** Keeps the fields that analysis reads. Trimming twice changes nothing. */
export function trimObject(object: ClusterObject): ClusterObject {
  const { apiVersion, kind, metadata } = object;
  return {
    apiVersion,
    kind,
    metadata: identityOf(metadata),
    ...descriptorOf(object).trim(object),
  } as ClusterObject;
}
