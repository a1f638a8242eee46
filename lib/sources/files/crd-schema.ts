import { isRecord } from '@/lib/base/collections';
import type { CrdObject } from '@/lib/model/snapshot/objects';
import { type Fault, type FieldPath } from './located';

function within(prefix: FieldPath, fault: Fault | undefined): Fault | undefined {
  return fault && { ...fault, path: [...prefix, ...fault.path] };
}

/** Schemas are nearly all of a dump, so this looks at what is kept of them and copies nothing. */
function schemaFault(schema: unknown): Fault | undefined {
  if (schema === undefined || schema === null) return undefined;
  if (!isRecord(schema)) return { path: [], message: 'must be a mapping' };

  for (const key of ['type', 'pattern']) {
    if (typeof (schema[key] ?? '') !== 'string') return { path: [key], message: 'must be text' };
  }
  if (!Array.isArray(schema.enum ?? [])) return { path: ['enum'], message: 'must be a list' };

  const properties = schema.properties ?? {};
  if (!isRecord(properties)) return { path: ['properties'], message: 'must be a mapping' };
  for (const name of Object.keys(properties)) {
    // The API server reads `name:` with nothing after it as an empty schema.
    const fault = schemaFault((properties[name] ??= {}));
    if (fault) return within(['properties', name], fault);
  }

  const { items, additionalProperties: values } = schema;
  return (
    within(['items'], Array.isArray(items) ? undefined : schemaFault(items)) ??
    within(['additionalProperties'], typeof values === 'boolean' ? undefined : schemaFault(values))
  );
}

/** Makes a CRD's schemas, in either API version's layout, safe to trim, or says why they are not. */
export function crdSchemaFault({ spec }: CrdObject): Fault | undefined {
  const { validation, versions = [] } = spec as Partial<typeof spec> & {
    validation?: { openAPIV3Schema?: unknown };
  };
  return [
    within(['spec', 'validation', 'openAPIV3Schema'], schemaFault(validation?.openAPIV3Schema)),
    ...versions.map(({ schema }, index) =>
      within(
        ['spec', 'versions', index, 'schema', 'openAPIV3Schema'],
        schemaFault(schema?.openAPIV3Schema),
      ),
    ),
  ].find(Boolean);
}
