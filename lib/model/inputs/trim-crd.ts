import { isDeepStrictEqual } from 'node:util';
import type * as k8s from '@kubernetes/client-node';
import { own } from '@/lib/base/collections';
import { memoizeByText } from '@/lib/base/memoize';
import type { ClientConfig, Fields, KubeObject } from './kubernetes';
import { LAST_APPLIED } from './kubernetes';
import { packSchema, type Schema } from './schema';

export interface CrdVersionManifest extends Fields<
  k8s.V1CustomResourceDefinitionVersion,
  'name' | 'served' | 'storage' | 'deprecated'
> {
  readonly subresources?: { readonly status?: object; readonly scale?: object };
  /** Once trimmed, only what the checks read. */
  readonly schema?: { readonly openAPIV3Schema?: Schema };
  /** From `packSchema`. Unset where an older release did not record it. */
  readonly packedSchema?: string;
}

interface Spec extends Fields<
  k8s.V1CustomResourceDefinitionSpec,
  'group' | 'names' | 'preserveUnknownFields'
> {
  readonly scope: 'Namespaced' | 'Cluster';
  readonly versions: readonly CrdVersionManifest[];
  readonly conversion?: {
    readonly strategy?: 'None' | 'Webhook';
    readonly webhook?: Fields<k8s.V1WebhookConversion, 'clientConfig'>;
  };
}

/** Always in the v1 layout: `trimCrd` converts v1beta1. */
export interface CrdObject extends KubeObject<'CustomResourceDefinition'> {
  readonly spec: Spec;
  readonly status?: Fields<k8s.V1CustomResourceDefinitionStatus, 'storedVersions' | 'conditions'>;
}

/** What `apiextensions.k8s.io/v1beta1` keeps in other places than v1. */
interface LegacySpec {
  readonly version?: string;
  readonly validation?: CrdVersionManifest['schema'];
  readonly subresources?: CrdVersionManifest['subresources'];
  readonly conversion?: { readonly webhookClientConfig?: ClientConfig };
}

function fromV1beta1(spec: Partial<Spec> & LegacySpec): Spec {
  const versions = spec.versions?.length
    ? spec.versions
    : [{ name: spec.version ?? '', served: true, storage: true }];
  return {
    ...(spec as Spec),
    scope: spec.scope ?? 'Namespaced',
    preserveUnknownFields: spec.preserveUnknownFields ?? true,
    versions: versions.map((version) => ({
      schema: spec.validation,
      subresources: spec.subresources,
      ...version,
    })),
    conversion: {
      strategy: spec.conversion?.strategy,
      webhook: { clientConfig: spec.conversion?.webhookClientConfig },
    },
  };
}

/** Most fields have nothing but a type, and a fleet has hundreds of thousands of them. */
const onlyType = memoizeByText(16, (type): Schema => ({ type }));

/** A schema's fields, types, patterns and enums, down to `depth` levels. */
function outline(schema: Schema, depth: number): Schema {
  const result: { -readonly [Key in keyof Schema]: Schema[Key] } = {};
  if (schema.type) result.type = schema.type;
  if (schema.pattern) result.pattern = schema.pattern;
  if (schema.enum) result.enum = schema.enum;
  if (schema['x-kubernetes-preserve-unknown-fields']) {
    result['x-kubernetes-preserve-unknown-fields'] = true;
  }
  if (depth === 0) {
    return result.type && Object.keys(result).length === 1 ? onlyType(result.type) : result;
  }

  const { items, additionalProperties: values, properties } = schema;
  if (items) result.items = outline(items, depth - 1);
  if (values) result.additionalProperties = values === true ? true : outline(values, depth - 1);
  if (properties) {
    result.properties = Object.fromEntries(
      Object.entries(properties).map(([name, child]) => [name, outline(child, depth - 1)]),
    );
  }
  return result;
}

/** Whether two schemas have the same whole outline. It builds neither, since most are the same. */
function haveSameOutline(
  a: Schema | boolean | undefined,
  b: Schema | boolean | undefined,
): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return (a || false) === (b || false);
  return (
    a.type === b.type &&
    a.pattern === b.pattern &&
    a['x-kubernetes-preserve-unknown-fields'] === b['x-kubernetes-preserve-unknown-fields'] &&
    (a.enum === b.enum || isDeepStrictEqual(a.enum, b.enum)) &&
    haveSameOutline(a.items, b.items) &&
    haveSameOutline(a.additionalProperties, b.additionalProperties) &&
    (a.properties === b.properties || haveSameFields(a.properties, b.properties))
  );
}

function haveSameFields(a: Schema['properties'] = {}, b: Schema['properties'] = {}): boolean {
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => haveSameOutline(a[name], own(b, name)))
  );
}

/** Only `spec.X` and `spec.template.spec.X`, which is what sibling kinds are compared by. */
export function topFields(root: Schema): Schema {
  const spec = root.properties?.spec;
  if (!spec) return outline(root, 0);
  const top = outline(spec, 1);
  const templateSpec = spec.properties?.template?.properties?.spec;
  const template = templateSpec && {
    type: 'object',
    properties: { spec: outline(templateSpec, 1) },
  };
  const properties = { ...top.properties, ...(template && { template }) };
  return { properties: { spec: { ...top, properties } }, ...outline(root, 0) };
}

/**
 * Schemas are nearly all of a CRD's size. Whole outlines stay unpacked only where a check reads them:
 * when versions differ and nothing converts between them.
 */
function trimSchemas({ versions, conversion }: Spec): Schema[] {
  const schemas = versions.map((version) => version.schema?.openAPIV3Schema ?? {});
  if (conversion?.strategy === 'Webhook') return schemas.map(topFields);
  const [first = {}, ...others] = schemas;
  if (others.some((schema) => !haveSameOutline(schema, first))) {
    return schemas.map((schema) => outline(schema, Infinity));
  }
  const shared = topFields(first);
  return schemas.map(() => shared);
}

/** Makes `trimCrd` leave the whole schemas unrecorded. */
export function withoutPacking(crd: CrdObject): CrdObject {
  const versions = crd.spec.versions.map((version) =>
    Object.assign({}, version, { packedSchema: '' }),
  );
  return { ...crd, spec: { ...crd.spec, versions } };
}

export function trimCrd(crd: CrdObject): Omit<CrdObject, 'kind' | 'metadata'> {
  const spec = crd.apiVersion.endsWith('/v1beta1') ? fromV1beta1(crd.spec) : crd.spec;
  const { plural, kind, singular, shortNames } = spec.names;
  const schemas = trimSchemas(spec);
  const packed = spec.versions.map(
    ({ packedSchema, schema }) => packedSchema ?? packSchema(schema?.openAPIV3Schema ?? {}),
  );
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    spec: {
      group: spec.group,
      scope: spec.scope,
      names: { plural, kind, singular, shortNames },
      preserveUnknownFields: spec.preserveUnknownFields,
      conversion: spec.conversion?.strategy === 'Webhook' ? spec.conversion : undefined,
      versions: spec.versions.map(({ name, served, storage, deprecated, subresources }, index) => ({
        name,
        served,
        storage,
        deprecated,
        subresources,
        schema: { openAPIV3Schema: schemas[index] },
        packedSchema: packed[index],
      })),
    },
    status: crd.status && {
      storedVersions: crd.status.storedVersions ?? undefined,
      conditions: crd.status.conditions
        ?.filter(
          ({ type, status }) =>
            type === 'Established' || (type === 'StorageMigrating' && status === 'True'),
        )
        .map(({ type, status, reason, lastTransitionTime }) => ({
          type,
          status,
          ...(status === 'False' && {
            reason,
            lastTransitionTime: lastTransitionTime ?? undefined,
          }),
        })),
    },
  };
}

/** Whether an annotation asks an injector for a caBundle. */
export const isInjection = (key: string): boolean => key !== LAST_APPLIED && key.includes('inject');
