import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { GROUP, crd, version } from '@/lib/model/examples/builders';
import type { Schema } from '@/lib/model/snapshot/objects';
import { schemaSiblingDrift } from './schema-sibling-drift';

const kindWith = (kind: string, spec: Record<string, Schema>, group = GROUP) =>
  crd({ kind, group, versions: [version('v1', { spec })] });
const STRICT = { version: { type: 'string', pattern: '^v\\d+\\.\\d+\\.\\d+$' } };
const LOOSE = { version: { type: 'string' } };
const strict = kindWith('Gadget', STRICT);
const template = (properties: Record<string, Schema>) => ({
  template: { type: 'object', properties: { spec: { type: 'object', properties } } },
});

describeCheck(schemaSiblingDrift, {
  'a pattern against none, across a family': {
    given: [strict, kindWith('Gizmo', LOOSE, 'store.acme.dev')],
    finds: [
      {
        severity: 'info',
        message: '"1.18.3" is accepted by Gizmo but refused by Gadget. A webhook may also validate',
      },
    ],
  },
  'the same pattern': { given: [strict, kindWith('Gizmo', STRICT)], finds: [] },
  'another family': { given: [strict, kindWith('Gizmo', LOOSE, 'shop.other.dev')], finds: [] },
  'one project under x-k8s.io': {
    given: [
      kindWith('Gadget', STRICT, 'infra.cluster.x-k8s.io'),
      kindWith('Gizmo', LOOSE, 'cluster.x-k8s.io'),
    ],
    finds: [{ message: 'under cluster.x-k8s.io' }],
  },
  'two projects under x-k8s.io': {
    given: [
      kindWith('Gadget', STRICT, 'kueue.x-k8s.io'),
      kindWith('Gizmo', LOOSE, 'cluster.x-k8s.io'),
    ],
    finds: [],
  },
  'another type': {
    given: [strict, kindWith('Gizmo', { version: { type: 'integer' } })],
    finds: [],
  },
  'an enum': {
    given: [strict, kindWith('Gizmo', { version: { type: 'string', enum: ['v1.0.0'] } })],
    finds: [],
  },
  'in a template': {
    given: [strict, kindWith('Gizmo', template(LOOSE))],
    finds: [{ severity: 'info' }],
  },
  'in a pod template': {
    given: [strict, kindWith('Gizmo', template({ ...LOOSE, containers: { type: 'array' } }))],
    finds: [],
  },
  'outside the storage version': {
    given: [strict, crd({ versions: [version('v1'), version('v2', { spec: LOOSE })] })],
    finds: [],
  },
});
