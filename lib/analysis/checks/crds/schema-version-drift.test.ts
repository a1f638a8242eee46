import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, crd, version } from '@/lib/model/examples/builders';
import type { Schema } from '@/lib/model/snapshot/objects';
import { schemaVersionDrift } from './schema-version-drift';

const COLOUR = { spec: { colour: { type: 'string' } } };
const versions = (stored: Parameters<typeof version>[1], served: Parameters<typeof version>[1]) => [
  version('v1', stored),
  version('v2', served),
];
const ports = (properties: Record<string, Schema>) => ({
  spec: { ports: { type: 'array', items: { type: 'object', properties } } },
});
const colours = (...values: string[]) => ({ spec: { colour: { type: 'string', enum: values } } });

describeCheck(schemaVersionDrift, {
  'the storage version lacks a field': {
    given: [crd({ versions: versions({}, COLOUR) })],
    finds: [{ severity: 'warning', message: 'lose spec.colour' }],
  },
  'it lacks a field in a list': {
    given: [crd({ versions: versions(ports({}), ports({ name: { type: 'string' } })) })],
    finds: [{ message: 'spec.ports[].name' }],
  },
  'only the storage version has the field': {
    given: [crd({ versions: versions(COLOUR, { spec: {} }) })],
    finds: [],
  },
  'the version is deprecated': {
    given: [crd({ versions: versions({}, { ...COLOUR, deprecated: true }) })],
    finds: [],
  },
  'the version is not served': {
    given: [crd({ versions: versions({}, { ...COLOUR, served: false }) })],
    finds: [],
  },
  'a webhook converts': {
    given: [crd({ versions: versions({}, COLOUR), conversion: clientConfig() })],
    finds: [],
  },
  'the storage version keeps unknown fields': {
    given: [
      crd({
        versions: versions(
          { schema: { openAPIV3Schema: { 'x-kubernetes-preserve-unknown-fields': true } } },
          COLOUR,
        ),
      }),
    ],
    finds: [],
  },
  'different patterns': {
    given: [
      crd({ versions: versions(COLOUR, { spec: { colour: { type: 'string', pattern: '^#' } } }) }),
    ],
    finds: [{ severity: 'info', message: 'different values for spec.colour' }],
  },
  'different enums': {
    given: [crd({ versions: versions(colours('red'), colours('red', 'blue')) })],
    finds: [{ severity: 'info' }],
  },
  'the same enum in another order': {
    given: [crd({ versions: versions(colours('blue', 'red'), colours('red', 'blue')) })],
    finds: [],
  },
});
