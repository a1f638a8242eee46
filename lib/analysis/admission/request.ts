import type { Labels, Operation } from '@/lib/model/snapshot/objects';
import type { Endpoint } from './endpoints';

export interface RequestObject {
  readonly metadata?: {
    readonly name?: string;
    readonly namespace?: string;
    readonly labels?: Labels;
  };
}

export interface UserInfo {
  readonly username: string;
  readonly groups: readonly string[];
}

/**
 * A request, or a whole class of them: whatever is left out is unknown. A matrix cell gives only
 * the endpoint and the operation; the simulator may give everything.
 */
export interface AdmissionRequest {
  readonly endpoint: Endpoint;
  readonly operation: Operation;
  readonly namespace?: string;
  readonly name?: string;
  readonly object?: RequestObject;
  readonly oldObject?: RequestObject;
  /** The labels of both objects, where nothing else is known of them. */
  readonly labels?: Labels;
  readonly userInfo?: UserInfo;
  readonly dryRun?: boolean;
}

export function hasObject({ operation }: AdmissionRequest): boolean {
  return operation !== 'DELETE';
}

export function hasOldObject({ operation }: AdmissionRequest): boolean {
  return operation === 'UPDATE' || operation === 'DELETE';
}

/** A Namespace is cluster-scoped, yet its requests carry its own name as their namespace. */
export function isNamespaceObject({ endpoint }: AdmissionRequest): boolean {
  return endpoint.api.name === 'namespaces';
}
