// The two ways to put requests to the simulator, shared by the command line and the API.
import * as z from 'zod';
import { isUserError, UserError } from '@/lib/base/errors';
import { parseWith } from '@/lib/base/validation';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { explain, type Explanation } from './explain';
import {
  objectsIn,
  requestForManifest,
  requestShape,
  type ManifestOptions,
  type Request,
} from './request';

export const MAX_MANIFEST_OBJECTS = 500;

interface Document {
  readonly value: unknown;
  readonly line: number;
}

function explainAt(place: string, snapshot: Snapshot, request: Request): Explanation {
  try {
    return explain(snapshot, request);
  } catch (error) {
    throw isUserError(error) ? new UserError(`${place}: ${error.message}`, error.code) : error;
  }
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
    return explainAt(
      place,
      snapshot,
      parseWith(z.object({ request: requestShape }), value, place).request,
    );
  });
}

export function explainManifest(
  snapshot: Snapshot,
  name: string,
  documents: readonly Document[],
  options: ManifestOptions,
): Explanation[] {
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
  return objects.map(({ object, place }) =>
    explainAt(place, snapshot, requestForManifest(snapshot, object, place, options)),
  );
}
