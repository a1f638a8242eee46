import { groupBy, unique, uniqueBy } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutCrds } from '@/lib/analysis/checks/subjects';
import { crd, version } from '@/lib/model/examples/builders';
import type { CrdObject } from '@/lib/model/snapshot/objects';
import { accepts, SAMPLES } from './patterns';

interface SpecField {
  readonly definition: CrdObject;
  readonly name: string;
  readonly type?: string;
  readonly pattern?: string;
}

/** Unrelated projects share k8s.io and x-k8s.io, so there the family has one more label. */
function familyOf(group: string): string {
  return group
    .split('.')
    .slice(/\.(x-)?k8s\.io$/.test(group) ? -3 : -2)
    .join('.');
}

function fieldsOf(definition: CrdObject): SpecField[] {
  const storage = definition.spec.versions.find((each) => each.storage);
  const spec = storage?.schema?.openAPIV3Schema?.properties?.spec?.properties ?? {};
  const template = spec.template?.properties?.spec?.properties ?? {};
  const isPodTemplate = 'containers' in template;
  return Object.entries({ ...(!isPodTemplate && template), ...spec })
    .filter(([, schema]) => !schema.enum)
    .map(([name, { type, pattern }]) => ({ definition, name, type, pattern }));
}

function describeWitness(fields: readonly SpecField[]): string {
  const distinct = uniqueBy(fields, ({ pattern }) => pattern);
  const kindsLike = (field: SpecField): string =>
    listOf(
      fields
        .filter(({ pattern }) => pattern === field.pattern)
        .map(({ definition }) => definition.spec.names.kind),
      3,
    );
  for (const value of SAMPLES) {
    const [accepting, refusing] = [true, false].map((answer) =>
      distinct.find((field) => accepts(field.pattern, value) === answer),
    );
    if (accepting && refusing) {
      return `: "${value}" is accepted by ${kindsLike(accepting)} but refused by ${kindsLike(refusing)}`;
    }
  }
  return '';
}

function withVersionField(kind: string, pattern?: string): CrdObject {
  return crd({
    kind,
    versions: [version('v1', { spec: { version: { type: 'string', pattern } } })],
  });
}

export const schemaSiblingDrift: Check = {
  id: 'schema-sibling-drift',
  family: 'crds',
  title: 'Related kinds validate a field differently',
  flag: 'Related kinds validate differently',
  inputs: ['customresourcedefinitions'],
  runbook: {
    severity: 'Info.',
    meaning:
      'Kinds of one project have a `spec` field of the same name and type, but with different patterns, or with a pattern on only some of them.',
    impact:
      'A value that one kind accepts is refused when a person or a controller copies it to the other.',
    diagnosis:
      'The finding lists each pattern, and a value that shows the difference where it finds one. A webhook may enforce the same rule in its code, which Hookscope cannot see.',
    mitigation: 'Give the kinds the same pattern, or normalise the value in a mutating webhook.',
    ignoreWhen: 'The fields share only their name, or a webhook enforces the same rule.',
  },
  example: {
    given: [withVersionField('Gadget', '^v\\d+\\.\\d+\\.\\d+$')],
    faulty: [withVersionField('Widget')],
    fixed: [withVersionField('Widget', '^v\\d+\\.\\d+\\.\\d+$')],
  },
  *run(context) {
    const all = context.snapshot.crds.flatMap(fieldsOf);
    const patterned = new Set(all.filter(({ pattern }) => pattern).map(({ name }) => name));
    const alike = groupBy(
      all.filter(({ name }) => patterned.has(name)),
      ({ definition, name, type }) =>
        `${familyOf(definition.spec.group)}:spec.${name}${type === 'string' ? '' : `:${type ?? 'any'}`}`,
    );
    for (const [key, fields] of alike) {
      if (unique(fields.map(({ pattern }) => pattern)).length < 2) continue;
      const [{ name, definition }] = fields;
      yield {
        ...aboutCrds(
          context,
          key,
          fields.map((field) => field.definition.metadata.name),
        ),
        severity: 'info',
        message: `Kinds under ${familyOf(definition.spec.group)} give spec.${name} different patterns${describeWitness(fields)}. A webhook may also validate this field, which Hookscope cannot see.`,
        evidence: fields.map((field) => ({
          field: `${field.definition.spec.names.kind}: spec.${name}`,
          value: field.pattern ?? '(no pattern)',
        })),
        fix: { summary: 'If the fields mean the same, give them the same pattern at the source.' },
      };
    }
  },
};
