import { sortBy, unique } from '@/lib/base/collections';
import { isUserError, UserError } from '@/lib/base/errors';
import { count, listOf } from '@/lib/base/words';
import { ADMISSION_ERROR } from '@/lib/model/inputs/trimming';
import {
  UNNAMED_CLUSTER,
  type Capture,
  type ClusterInfo,
  type InvalidManifest,
} from '@/lib/model/snapshot/capture';
import { INPUT_KINDS } from '@/lib/model/snapshot/inputs';
import { objectKey } from '@/lib/model/snapshot/objects';
import { isDiagnostic, narrowDiagnostics } from './diagnostics';
import { locateDocuments } from './documents';
import {
  inputsOf,
  provenanceOf,
  refuseWithoutConfigurations,
  type Provenance,
} from './dump-inputs';
import { findObjects, looksLikeManifest, type Candidate } from './find-objects';
import { invalidManifests } from './invalid';
import { MAX_UPLOAD_BYTES, tooLarge, type TextLimits } from './limits';
import { hasManifestExtension, isFolder, listFiles } from './list-files';
import type { Located } from './located';
import { mergeObjects } from './merge-objects';
import { withEmptyValuesRestored } from './rancher';
import { readObject, type FoundObject } from './read-object';
import { decode, nameOf, readText, refuseArchive } from './read-text';
import { isSnapshotDocument, readSnapshot } from './snapshot-file';
import { metadataOf } from './untyped';

export interface Manifests {
  readonly capture: Capture;
  readonly isSnapshot: boolean;
  /** Lines for standard error. */
  readonly notes: readonly string[];
}

interface Options {
  readonly complete?: boolean;
  readonly clusterName?: string;
  readonly now: Date;
  /** The time to judge them at, in place of their own. */
  readonly asOf?: Date;
  readonly limits?: TextLimits;
  /** Lists what is invalid in the capture, and reads the rest. Without it, the first is an error. */
  readonly keepGoing?: boolean;
}

/** What one file gave, trimmed before the next is parsed. */
interface Contents {
  readonly file: string;
  /** It is no manifest. */
  readonly isSkipped?: true;
  readonly snapshot?: Capture;
  readonly found?: readonly FoundObject[];
  readonly provenance?: Provenance;
  /** What is wrong with each diagnostic object that was skipped. */
  readonly problems?: readonly string[];
  readonly invalid?: readonly InvalidManifest[];
}

const NOTHING_TO_AUDIT = 'The manifests hold no webhook configuration, CRD or admission policy.';

const UNTYPED =
  'Some objects have no kind, as in an OpenShift Insights archive. Of those only webhook configurations and CRDs are read, ' +
  'so the files count as partial. To see what is running, take a snapshot: hookscope snapshot > cluster.json';

function noObjects(name: string): UserError {
  return new UserError(
    `${name}: no Kubernetes objects found (documents with an apiVersion and a kind)`,
  );
}

/** Rethrows an exceeded size limit, which applies to the input as a whole. */
function asInvalid(error: unknown, { keepGoing }: Options): InvalidManifest {
  if (!keepGoing || !isUserError(error) || error.code !== 'bad-input') throw error;
  return { message: error.message };
}

function nameIn({ value }: Located): string | undefined {
  const name = metadataOf(value).name;
  return typeof name === 'string' ? name : undefined;
}

/** A chart's test Pod, or an Event about something else, is no reason to leave webhooks unaudited. */
function maySkip({ located, input }: Candidate, complete: boolean): boolean {
  if (!input || !INPUT_KINDS[input].diagnostic) return false;
  const { message, note } = located.value as Record<string, unknown>;
  return !complete || (input === 'events' && !ADMISSION_ERROR.test(String(message ?? note)));
}

function contentsOf(file: string, documents: Located[], options: Options): Contents {
  const snapshot = documents.find(isSnapshotDocument);
  if (snapshot) {
    if (documents.length > 1) throw mixedSnapshot(file, 'the other documents in that file');
    return { file, snapshot: readSnapshot(snapshot) };
  }
  if (!documents.some(({ value }) => looksLikeManifest(value))) return { file, isSkipped: true };

  const invalid: InvalidManifest[] = [];
  const reject = (error: unknown): void => void invalid.push(asInvalid(error, options));
  const candidates = documents
    .map(withEmptyValuesRestored)
    .flatMap((document) => [...findObjects(document, reject)]);
  const { complete = false } = options;
  const problems: string[] = [];
  const found = candidates.flatMap((candidate) => {
    const { located, input } = candidate;
    try {
      return input ? [readObject(located, input, complete)] : [];
    } catch (error) {
      if (maySkip(candidate, complete) && isUserError(error)) {
        problems.push(error.message);
      } else invalid.push({ ...asInvalid(error, options), input, name: nameIn(located) });
      return [];
    }
  });
  return { file, found, problems, invalid, provenance: provenanceOf(documents, candidates) };
}

function readNamedFile(name: string, text: string, options: Options): Contents {
  const contents = contentsOf(name, locateDocuments(name, text, options), options);
  if (contents.isSkipped) throw noObjects(name);
  return contents;
}

/** A file that does not parse is skipped only if it is clearly not a manifest. */
function contentsInFolder(file: string, text: string, options: Options): Contents {
  let documents: Located[] = [];
  try {
    documents = locateDocuments(file, text, options);
  } catch (error) {
    const mayBeManifest = /\b(apiVersion|kind)["']?\s*:|\0/.test(text);
    if (mayBeManifest || !isUserError(error)) throw error;
  }
  return contentsOf(file, documents, options);
}

async function readInFolder(file: string, options: Options): Promise<Contents> {
  if (!hasManifestExtension(file)) return { file, isSkipped: true };
  try {
    return contentsInFolder(file, await readText(file), options);
  } catch (error) {
    return { file, invalid: [asInvalid(error, options)] };
  }
}

async function readPath(path: string, options: Options): Promise<Contents[]> {
  if (!(await isFolder(path))) return [readNamedFile(nameOf(path), await readText(path), options)];
  const files: Contents[] = [];
  for (const file of await listFiles(path)) files.push(await readInFolder(file, options));
  if (files.every(({ isSkipped }) => isSkipped)) throw noObjects(path);
  return files;
}

function timeOf(
  files: readonly Provenance[],
  { now, asOf }: Options,
): Pick<ClusterInfo, 'observedAt' | 'timeFrom'> {
  if (asOf) return { observedAt: asOf.toISOString(), timeFrom: 'flag' };
  const heartbeat = files.flatMap(({ heartbeats }) => heartbeats).sort((a, b) => b - a)[0];
  return heartbeat
    ? { observedAt: new Date(heartbeat).toISOString(), timeFrom: 'heartbeat' }
    : { observedAt: now.toISOString(), timeFrom: 'clock' };
}

function captureOfManifests(
  files: readonly Contents[],
  options: Options,
): { capture: Capture; notes: string[] } {
  const invalid = files.flatMap((file) => file.invalid ?? []);
  const found = files.flatMap((file) => file.found ?? []);
  const provenances = files.flatMap((file) => file.provenance ?? []);
  if (invalid.length > 0 && found.length === 0) throw invalidManifests(invalid);
  if (provenances.every(({ objectCount }) => objectCount === 0)) {
    throw noObjects(listOf(files.map(({ file }) => file)));
  }
  const { clusterName = UNNAMED_CLUSTER } = options;
  const hasUntyped = provenances.some((each) => each.hasUntyped);
  const complete = Boolean(options.complete) && !hasUntyped;
  const dump = {
    objects: found.map(({ object }) => object),
    files: provenances,
    invalid,
    complete,
  };
  refuseWithoutConfigurations(dump);
  const { inputs, notes: omissions } = inputsOf(dump);
  const others = mergeObjects(found.filter(({ object }) => !isDiagnostic(object)));
  const { kept, notes, deleted } = narrowDiagnostics(
    found.filter(({ object }) => isDiagnostic(object)),
    others.map(({ object }) => object),
    complete,
  );
  const merged = sortBy([...others, ...kept], ({ object }) => objectKey(object));
  const capture: Capture = {
    cluster: { id: clusterName, source: 'files', ...timeOf(provenances, options) },
    complete,
    inputs,
    ...(invalid.length > 0 && { invalid }),
    ...(deleted.length > 0 && { deleted }),
    objects: merged.map(({ object }) => object),
    origins: Object.fromEntries(merged.map(({ object, origin }) => [objectKey(object), origin])),
  };
  const problems = files.flatMap((file) => file.problems ?? []);
  if (problems.length > 0) {
    notes.push(
      `Skipped ${count(problems.length, 'object')} that could not be read. ${problems[0]}`,
    );
  }
  if (hasUntyped) notes.push(UNTYPED);
  if (others.length === 0) notes.push(NOTHING_TO_AUDIT);
  return { capture, notes: [...notes, ...omissions] };
}

function mixedSnapshot(file: string, others: string): UserError {
  return new UserError(
    `${file} is a snapshot, which cannot be read together with ${others}. ` +
      'To lay manifests over it, use: hookscope diff -f SNAPSHOT --proposed PATH',
  );
}

function assemble(all: readonly Contents[], options: Options): Manifests {
  const files = all.filter(({ isSkipped }) => !isSkipped);
  const skipped = unique(all.filter(({ isSkipped }) => isSkipped).map(({ file }) => file));
  if (files.length === 0) throw noObjects(listOf(skipped));
  const what = count(skipped.length, 'file that is not a manifest', 'files that are not manifests');
  const notes = skipped.length > 0 ? [`Skipped ${what}: ${listOf(skipped)}`] : [];

  const saved = files.find(({ snapshot }) => snapshot);
  if (!saved?.snapshot) {
    const read = captureOfManifests(files, options);
    return { capture: read.capture, isSnapshot: false, notes: [...notes, ...read.notes] };
  }
  const { file, snapshot } = saved;
  const others = files.filter((each) => each !== saved).map((each) => each.file);
  if (others.length > 0) throw mixedSnapshot(file, listOf(others));
  if (options.complete && !snapshot.complete) {
    throw new UserError(
      `${file} is a snapshot of partial manifests, and stays partial. Leave out --complete.`,
    );
  }
  const cluster = {
    ...snapshot.cluster,
    id: options.clusterName ?? snapshot.cluster.id,
    ...(options.asOf && timeOf([], options)),
  };
  return { capture: { ...snapshot, cluster }, isSnapshot: true, notes };
}

/** Reads files, folders, pipes and `-`: either manifests, or one snapshot. */
export async function readManifests(
  paths: readonly string[],
  options: Options,
): Promise<Manifests> {
  const read: Contents[][] = [];
  for (const path of unique(paths)) read.push(await readPath(path, options));
  return assemble(read.flat(), options);
}

export function parseUpload(
  name: string,
  bytes: Uint8Array,
  options: Pick<Options, 'now' | 'limits'>,
): Manifests {
  if (bytes.length > MAX_UPLOAD_BYTES) throw tooLarge(name, MAX_UPLOAD_BYTES);
  return assemble([readNamedFile(name, decode(name, bytes), options)], options);
}

export interface Upload {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Several files are read as a folder is: those that are not manifests are skipped. */
export function parseUploads(
  uploads: readonly Upload[],
  options: Pick<Options, 'now' | 'limits'>,
): Manifests {
  const [first, ...others] = uploads;
  if (!first) throw new UserError('No file was sent.');
  if (others.length === 0) return parseUpload(first.name, first.bytes, options);

  const files = uploads.map(({ name, bytes }): Contents => {
    refuseArchive(name);
    if (!hasManifestExtension(name)) return { file: name, isSkipped: true };
    return contentsInFolder(name, decode(name, bytes), options);
  });
  return assemble(files, options);
}
