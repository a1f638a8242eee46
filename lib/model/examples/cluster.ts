import { indexBy } from '@/lib/base/collections';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import type { Capture } from '@/lib/model/snapshot/capture';
import { INPUT_NAMES, inputOf, type InputName, type InputState } from '@/lib/model/snapshot/inputs';
import { objectKey, type ClusterObject } from '@/lib/model/snapshot/objects';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Counters } from '@/lib/model/snapshot/traffic';
import { trimObject } from '@/lib/model/snapshot/trim';
import { crd, runningApp } from './builders';

export interface ExampleOptions {
  readonly complete?: boolean;
  readonly now?: string;
  readonly forbidden?: readonly InputName[];
  readonly notRecorded?: readonly InputName[];
  /** `unread` for a one-off command. */
  readonly counters?: readonly Counters[] | 'unread';
}

/**
 * A healthy cluster with one CRD, `widgets.shop.acme.dev` in v1beta1 and v1, and a running backend.
 * The given objects are added, and replace those of the same name.
 */
export function exampleCapture(
  objects: readonly ClusterObject[],
  options: ExampleOptions = {},
): Capture {
  const {
    complete = true,
    now = '2026-01-01T00:00:00.000Z',
    forbidden = [],
    notRecorded = [],
    counters = [],
  } = options;
  const all = [...indexBy([crd(), ...runningApp(), ...objects], objectKey).values()];
  const stateOf = (name: InputName): InputState => {
    if (forbidden.includes(name)) return 'forbidden';
    return notRecorded.includes(name) ? 'not-recorded' : 'synced';
  };
  return {
    cluster: { id: 'example', source: 'files', observedAt: now },
    complete,
    traffic:
      counters === 'unread' ? undefined : { state: 'synced', readAt: now, servers: 1, counters },
    inputs: INPUT_NAMES.map((resource) => ({ resource, state: stateOf(resource) })),
    objects: all
      .filter((object) => ![...forbidden, ...notRecorded].some((name) => name === inputOf(object)))
      .map(trimObject),
  };
}

export function exampleSnapshot(
  objects: readonly ClusterObject[],
  options?: ExampleOptions,
): Snapshot {
  return buildSnapshot(exampleCapture(objects, options));
}
