import * as z from 'zod';
import { isRecord } from '@/lib/base/collections';
import type { Capture } from '@/lib/model/snapshot/capture';
import { INPUT_NAMES, INPUT_STATES, inputOf, type Input } from '@/lib/model/snapshot/inputs';
import { REQUEST_KINDS } from '@/lib/model/snapshot/traffic';
import { isHuge } from './limits';
import { problemError, partOf, type Located } from './located';
import { readSavedObject } from './read-object';
import { shapeProblem, time } from './shape-problems';

const KIND = 'HookscopeSnapshot';
const FORMAT_VERSION = 1;

const text = z.string();
const texts = z.array(text);

const servedResource = z.object({
  resource: text,
  kind: text,
  singular: text,
  shortNames: texts,
  namespaced: z.boolean(),
  verbs: texts,
  subresources: z.array(z.object({ subresource: text, kind: text, verbs: texts })),
});

const period = { from: time, until: time };
const amount = z.number().nonnegative();

const trafficShape = z.object({
  state: z.enum(['loading', 'synced', 'stale', 'forbidden', 'error']),
  message: text.optional(),
  since: time.optional(),
  readAt: time.optional(),
  servers: amount,
  counters: z.array(
    z.object({
      type: z.enum(['mutating', 'validating', 'conversion', 'policy']),
      name: text,
      intervals: z.array(
        z.object({
          ...period,
          calls: amount,
          failed: amount,
          badPatches: amount.optional(),
          failedOpen: amount,
          denied: amount,
          audited: amount.optional(),
          warned: amount.optional(),
          within: z.array(amount),
          totalSeconds: amount.optional(),
        }),
      ),
    }),
  ),
  requests: z
    .object({
      countedSince: z.record(text, time).optional(),
      intervals: z.array(
        z.object({
          ...period,
          counts: z.record(text, z.partialRecord(z.enum(REQUEST_KINDS), amount)),
        }),
      ),
      watches: z.record(text, amount),
      truncated: z.boolean().optional(),
    })
    .optional(),
  observed: z.array(z.object(period)).optional(),
  truncated: z.boolean().optional(),
  staticPlugins: texts.optional(),
});

/** Later releases may add fields, inputs and kinds to a format; this one ignores them. */
const snapshotShape = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  cluster: z.object({
    id: text.min(1, 'is required'),
    observedAt: time,
    clockOffsetSeconds: z.number().optional(),
    timeFrom: z.enum(['heartbeat', 'flag', 'clock']).optional(),
    serverVersion: text.optional(),
    emulatedVersion: text.optional(),
  }),
  complete: z.boolean(),
  inputs: z.array(
    z.object({
      resource: text,
      state: z.enum(INPUT_STATES),
      message: text.optional(),
      unauthenticated: z.literal(true).optional(),
      polled: z.literal(true).optional(),
      partial: z.literal(true).optional(),
      staleSince: time.optional(),
      progress: z.object({ loaded: z.number(), total: z.number().optional() }).optional(),
    }),
  ),
  discovery: z
    .array(
      z.object({
        group: text,
        version: text,
        stale: z.boolean().optional(),
        resources: z.array(servedResource),
      }),
    )
    .optional(),
  objects: z.array(z.looseObject({ apiVersion: text, kind: text })),
  deleted: texts.optional(),
  rewritten: texts.optional(),
  pending: z
    .array(z.object({ kind: z.enum(['Service', 'Certificate', 'caBundle']), name: text }))
    .optional(),
  invalid: z
    .array(z.object({ message: text, input: text.optional(), name: text.optional() }))
    .optional(),
  recoveries: z.record(text, time).optional(),
  traffic: trafficShape.optional(),
  origins: z
    .record(
      text,
      z.object({ file: text, line: z.int(), webhookLines: z.record(text, z.int()).optional() }),
    )
    .optional(),
});

/** The document that `hookscope snapshot` prints. A capture is already trimmed of credentials. */
export function snapshotFileOf(capture: Capture): object {
  return { kind: KIND, formatVersion: FORMAT_VERSION, ...capture };
}

export function isSnapshotDocument({ value }: Located): boolean {
  return isRecord(value) && value.kind === KIND;
}

export function everyInput(
  saved: readonly (Omit<Input, 'resource'> & { resource: string })[],
): Input[] {
  const missing = INPUT_NAMES.filter((name) => !saved.some(({ resource }) => resource === name));
  const message = 'The snapshot was taken before Hookscope read this input.';
  return [
    ...saved.filter((input): input is Input => INPUT_NAMES.some((name) => name === input.resource)),
    ...missing.map((resource): Input => ({ resource, state: 'not-recorded', message })),
  ];
}

export function readSnapshot(document: Located): Capture {
  const { value } = document;
  const { formatVersion } = value as { formatVersion?: unknown };
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    const message = `is ${formatVersion}, but this Hookscope reads snapshots up to format ${FORMAT_VERSION}. Upgrade Hookscope to open it.`;
    throw problemError(document, { path: ['formatVersion'], message });
  }
  if (!z.validate(snapshotShape, value)) {
    // Finding the first problem gathers them all, which a huge file has no memory for.
    const problem = isHuge(value) ? undefined : shapeProblem(snapshotShape, value);
    const anywhere = { path: [], message: 'has the wrong shape' };
    throw problemError(document, problem ?? anywhere, 'damaged snapshot');
  }

  const { formatVersion: _, cluster, inputs, objects, ...rest } = snapshotShape.parse(value);
  return {
    ...rest,
    cluster: { ...cluster, source: 'files' },
    inputs: everyInput(inputs),
    objects: objects.flatMap((object, index) =>
      inputOf(object) ? [readSavedObject(partOf(document, ['objects', index], object))] : [],
    ),
  };
}
