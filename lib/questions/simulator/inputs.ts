// The two ways to put requests to the simulator, shared by the command line and the API.
import * as z from 'zod';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { isUserError, UserError } from '@/lib/base/errors';
import { parseWith } from '@/lib/base/validation';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { explain, explainAdmission, type Explanation } from './explain';
import {
  inPastedNamespace,
  objectsIn,
  requestForManifest,
  type ManifestOptions,
} from './manifests';
import { requestShape } from './request';

export const MAX_MANIFEST_OBJECTS = 500;

interface Document {
  readonly value: unknown;
  readonly line: number;
}

/** An object of a manifest that cannot be simulated, such as one of a kind that the cluster lacks. */
export interface Unexplained {
  readonly problem: string;
}

export function isExplained<T extends object>(answer: T | Unexplained): answer is T {
  return !('problem' in answer);
}

/** Each document is `{ request }`. */
export function explainRequests(
  snapshot: Snapshot,
  name: string,
  documents: readonly Document[],
): Explanation[] {
  if (documents.length === 0) throw new UserError(`${name} holds no requests.`);
  return documents.map(({ value, line }) => {
    const place = `${name}:${line}`;
    const { request } = parseWith(z.object({ request: requestShape }), value, place);
    try {
      return explain(snapshot, request);
    } catch (error) {
      throw isUserError(error) ? new UserError(`${place}: ${error.message}`, error.code) : error;
    }
  });
}

/** One answer for each object, in order. */
export function explainManifest(
  snapshot: Snapshot,
  name: string,
  documents: readonly Document[],
  options: ManifestOptions,
): (Explanation | Unexplained)[] {
  const objects = documents.flatMap(({ value, line }) =>
    objectsIn(value).map((object) => ({ object, place: `${name}:${line}` })),
  );
  if (objects.length === 0) throw new UserError(`${name} holds no Kubernetes objects.`);
  if (objects.length > MAX_MANIFEST_OBJECTS) {
    throw new UserError(
      `${name} holds more than the limit of ${MAX_MANIFEST_OBJECTS} objects.`,
      'too-large',
    );
  }
  const requests = objects.map(({ object, place }): AdmissionRequest | Unexplained => {
    try {
      return requestForManifest(snapshot, object, options);
    } catch (error) {
      if (!isUserError(error)) throw error;
      return { problem: `${place}: ${error.message}` };
    }
  });
  const pasted = requests.filter(isExplained);
  return requests.map((request) =>
    isExplained(request)
      ? explainAdmission(snapshot, inPastedNamespace(snapshot, request, pasted))
      : request,
  );
}
