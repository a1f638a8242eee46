import { sortBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Check, Evidence } from '@/lib/analysis/checks/check';
import { aboutCrds } from '@/lib/analysis/checks/subjects';
import { crd, version } from '@/lib/model/examples/builders';
import type { CrdObject, CrdVersionManifest, Schema } from '@/lib/model/snapshot/objects';
import { pairFields, type FieldPair } from './pair-fields';

function specFields(ours: CrdVersionManifest, theirs: CrdVersionManifest): FieldPair[] {
  const [schema, other = {}] = [ours, theirs].map((each) => each.schema?.openAPIV3Schema);
  const spec = schema?.properties?.spec;
  // Trimming gives one schema to versions that agree.
  return spec && schema !== other ? [...pairFields('', { properties: { spec } }, other)] : [];
}

interface Drift extends Evidence {
  readonly versions: readonly string[];
}

function droppedFields({ spec }: CrdObject): Drift[] {
  const storage = spec.versions.find((each) => each.storage);
  if (!storage || spec.preserveUnknownFields) return [];
  return spec.versions
    .filter((each) => each.served && !each.deprecated && each !== storage)
    .flatMap((served) =>
      specFields(served, storage)
        .filter(({ theirs }) => !theirs)
        .map(({ path }) => ({
          field: path,
          versions: [served.name],
          value: `in ${served.name}, but not in the storage version ${storage.name}`,
        })),
    );
}

function constraintOf({ pattern, enum: values }: Schema): string {
  const choices = values?.map((value) => JSON.stringify(value)).sort();
  return (
    [pattern && `pattern ${pattern}`, choices && `enum ${choices.join(' | ')}`]
      .filter(Boolean)
      .join(' and ') || 'any value'
  );
}

function differingFields({ spec }: CrdObject): Drift[] {
  const served = spec.versions.filter((each) => each.served);
  return served.flatMap((a, index) =>
    served.slice(index + 1).flatMap((b) =>
      specFields(a, b).flatMap(({ path, ours, theirs }) => {
        if (!theirs || constraintOf(ours) === constraintOf(theirs)) return [];
        return [
          {
            field: path,
            versions: [a.name, b.name],
            value: `${a.name}: ${constraintOf(ours)}; ${b.name}: ${constraintOf(theirs)}`,
          },
        ];
      }),
    ),
  );
}

const WITH_COLOUR = { spec: { size: { type: 'integer' }, colour: { type: 'string' } } };

export const schemaVersionDrift: Check = {
  id: 'schema-version-drift',
  family: 'crds',
  title: 'Versions have different schemas and no conversion webhook',
  flag: 'Version schemas differ',
  inputs: ['customresourcedefinitions'],
  runbook: {
    severity: 'Warning when a field is dropped, info when only patterns or enums differ.',
    meaning:
      'The conversion strategy is `None`, which changes only `apiVersion`. Yet a served version has a `spec` field that the storage version lacks, or the versions constrain one field differently.',
    impact:
      'The API server accepts the field, then drops it when it stores the object, with no error. Where constraints differ, a value that one version refuses can be written through another.',
    diagnosis:
      'Compare the versions with `kubectl explain RESOURCE.spec --recursive --api-version=GROUP/VERSION`.',
    mitigation:
      'Add the field to the storage version, add a conversion webhook, or stop serving the version.',
    ignoreWhen: 'Nobody writes through that version. Mark it `deprecated` to say so.',
  },
  example: {
    faulty: [crd({ versions: [version('v1'), version('v2', WITH_COLOUR)] })],
    fixed: [crd({ versions: [version('v1', WITH_COLOUR), version('v2', WITH_COLOUR)] })],
  },
  *run(context) {
    for (const definition of context.snapshot.crds) {
      const { conversion, versions } = definition.spec;
      if (conversion?.strategy === 'Webhook' || versions.length < 2) continue;
      const dropped = sortBy(droppedFields(definition), ({ field }) => field);
      const differing = sortBy(differingFields(definition), ({ field }) => field);
      const drifts = [...dropped, ...differing];
      if (drifts.length === 0) continue;
      const { name } = definition.metadata;
      const worst = (dropped.length > 0 ? dropped : differing).map(({ field }) => field);
      yield {
        ...aboutCrds(context, name, [name]),
        severity: dropped.length > 0 ? 'warning' : 'info',
        message:
          dropped.length > 0
            ? `Writes to ${name} silently lose ${listOf(worst, 3)}, which a served version accepts but the storage version lacks. Conversion is None.`
            : `The versions of ${name} allow different values for ${listOf(worst, 3)}, and conversion is None.`,
        faults: drifts.map((each) => `${each.field} ${each.versions.join()}`),
        evidence: drifts.map(({ field, value }) => ({ field, value })),
        fix: { summary: 'Make the schemas agree at the source, or add a conversion webhook.' },
      };
    }
  },
};
