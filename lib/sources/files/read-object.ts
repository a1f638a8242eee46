import { compareText, isRecord } from '@/lib/base/collections';
import type { Origin } from '@/lib/model/snapshot/capture';
import { INPUT_KINDS, type ObjectInput } from '@/lib/model/snapshot/inputs';
import type { ClusterObject, CrdObject } from '@/lib/model/snapshot/objects';
import { trimObject } from '@/lib/model/snapshot/trim';
import { apiRuleProblem } from './api-rules';
import { crdSchemaProblem } from './crd-schema';
import { RENDER_ADVICE } from './documents';
import { isHuge, objectTooLarge } from './limits';
import { problemError, quote, type FieldPath, type FieldProblem, type Located } from './located';
import { shapeOf } from './object-shapes';
import { withRedactionsMarked } from './redacted';
import { shapeProblem } from './shape-problems';
import { wasStored } from './untyped';

export interface FoundObject {
  readonly object: ClusterObject;
  readonly origin: Origin;
}

const LABEL_MAPS = new Set(['labels', 'matchLabels', 'annotations']);
const HELM_ACTION = /\{\{[^{}]{0,200}(\.Values|\.Release|\.Chart|\binclude |\btemplate )/;

/** As Go decodes null: a field is left unset, and an entry of a list or of labels is empty text. */
function withoutNulls(value: unknown, field = ''): unknown {
  if (field === 'openAPIV3Schema') return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item ?? ''));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== null || LABEL_MAPS.has(field))
      .map(([key, child]) => [key, withoutNulls(child ?? '', key)]),
  );
}

/** The API server sorts labels and properties too, so their written order never shows. */
function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => compareText(a, b))
      .filter(([, child]) => child !== undefined)
      .map(([key, child]) => [key, withSortedKeys(child)]),
  );
}

/** A template action inside quotes is valid YAML, and would be taken for a name. */
function templateProblem(value: unknown, path: FieldPath = []): FieldProblem | undefined {
  if (typeof value === 'string' && HELM_ACTION.test(value)) {
    return { path, message: `is an unrendered Helm template. ${RENDER_ADVICE}` };
  }
  if (typeof value !== 'object' || value === null || path.at(-1) === 'schema') return undefined;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const problem = templateProblem(child, [...path, key]);
    if (problem) return problem;
  }
  return undefined;
}

function refuse(located: Located, problem: FieldProblem | undefined): void {
  if (!problem) return;
  const { kind, metadata } = located.value as { kind: string; metadata?: { name?: unknown } };
  const name = metadata?.name;
  throw problemError(located, problem, typeof name === 'string' ? `${kind} ${quote(name)}` : kind);
}

/** A CRD's manifest may leave out `served` and `storage`, which are then false. */
function trim(object: ClusterObject): ClusterObject {
  const trimmed = trimObject(object);
  if (trimmed.kind !== 'CustomResourceDefinition') return trimmed;
  const versions = trimmed.spec.versions.map((version) => ({
    ...version,
    served: Boolean(version.served),
    storage: Boolean(version.storage),
  }));
  return { ...trimmed, spec: { ...trimmed.spec, versions } };
}

function checkShape(located: Located, allowUnknownFields: boolean): ClusterObject {
  if (isHuge(located.value)) throw objectTooLarge(`${located.file}:${located.lineOf()}`);
  const object = withoutNulls(located.value) as ClusterObject;
  refuse(located, shapeProblem(shapeOf(object), object, { allowUnknownFields }));
  if (object.kind === 'CustomResourceDefinition') refuse(located, crdSchemaProblem(object));
  return object;
}

function originOf({ file, lineOf }: Located, object: ClusterObject): Origin {
  const origin = { file, line: lineOf() };
  if (!('webhooks' in object) || !object.webhooks) return origin;
  const lines = object.webhooks.map(
    ({ name }, index) => [name, lineOf(['webhooks', index])] as const,
  );
  return { ...origin, webhookLines: Object.fromEntries(lines) };
}

/** Judges a manifest as the API server would, and keeps what analysis reads. */
export function readObject(located: Located, input: ObjectInput, isDump: boolean): FoundObject {
  const isStored = isDump || wasStored(located.value);
  const hasBundles = isStored && INPUT_KINDS[input].required;
  const value = hasBundles ? withRedactionsMarked(located.value) : located.value;
  const written = checkShape({ ...located, value }, false);
  const { namespace } = written.metadata;
  const metadata = {
    ...written.metadata,
    namespace: INPUT_KINDS[input].namespaced ? namespace || 'default' : undefined,
  };
  const object = withSortedKeys(trim({ ...written, metadata })) as ClusterObject;
  if (!isStored) refuse(located, templateProblem(object));
  refuse(located, apiRuleProblem(written, isStored));
  return { object, origin: originOf(located, object) };
}

/** Older snapshots hold only an outline of each schema, which must not be packed as if it were whole. */
function withSavedSchemas(crd: CrdObject, saved: CrdObject): CrdObject {
  const versions = crd.spec.versions.map(({ packedSchema, ...version }, index) =>
    saved.spec.versions[index]?.packedSchema ? { ...version, packedSchema } : version,
  );
  return { ...crd, spec: { ...crd.spec, versions } };
}

/** An API server, perhaps a newer one, has accepted this object: only its shape is in doubt. */
export function readSavedObject(located: Located): ClusterObject {
  const saved = checkShape(located, true);
  const object = trim(saved);
  return object.kind === 'CustomResourceDefinition' && saved.apiVersion === object.apiVersion
    ? withSavedSchemas(object, saved as CrdObject)
    : object;
}
