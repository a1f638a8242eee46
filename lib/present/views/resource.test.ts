import { expect } from 'vitest';
import { crd, validator } from '@/lib/model/examples/builders';
import { describeView, EXACT, EXACT_ID, WIDGETS } from './fixtures/cases';
import { cellView, resourceView } from './resource';

describeView("a resource's page", resourceView, {
  'has each served version': {
    query: { name: WIDGETS },
    shows: { versions: { length: 2 }, storageVersion: 'v1', targets: { length: 2 } },
  },
  'is found by kind': { query: { name: 'Widget' }, shows: { name: WIDGETS } },
  'narrows to one version': {
    query: { name: WIDGETS, version: 'v1beta1' },
    shows: { targets: [{ version: 'v1beta1' }] },
  },
  'has its findings': {
    given: [EXACT],
    query: { name: WIDGETS },
    shows: { findings: [{ id: EXACT_ID }] },
  },
  'offers the served versions for another': {
    query: { name: WIDGETS, version: 'v9' },
    shows: { missing: 'Not served', suggestions: { length: 2 } },
  },
  'asks which of two namesakes': {
    given: [crd({ group: 'depot.acme.dev' })],
    query: { name: 'widgets' },
    shows: { missing: 'Which resource?', suggestions: { length: 2 } },
  },
  'suggests a name for a mistyped one': {
    query: { name: 'widgts.shop.acme.dev' },
    shows: { missing: 'No such resource', suggestions: [{ label: WIDGETS }] },
  },
  'does not call absent what could not be read': {
    forbidden: ['customresourcedefinitions'],
    query: { name: WIDGETS },
    shows: { missing: 'Resource not known yet' },
  },
});

const OPT_IN = validator({ namespaceSelector: { matchLabels: { checked: 'true' } } });

describeView("a cell's panel", cellView, {
  'has the resource without its subresources': {
    query: { cell: 'pods/v1' },
    shows: { targets: [{ subresource: '' }] },
  },
  'lists the chosen type': {
    given: [EXACT],
    query: { cell: `${WIDGETS}/v1`, type: 'validating' },
    shows: { targets: [{ chains: [{ links: { length: 1 } }, {}] }], findings: { length: 1 } },
  },
  'leaves out the other type': {
    given: [EXACT],
    query: { cell: `${WIDGETS}/v1`, type: 'mutating' },
    shows: {
      targets: [{ chains: [{ links: [] }, {}], whenEmpty: expect.stringMatching(/^Mutating: No/) }],
      findings: [],
    },
  },
  'lists a skipped webhook of the chosen type': {
    given: [OPT_IN],
    query: { cell: `${WIDGETS}/v1`, namespace: 'default', type: 'validating' },
    shows: { targets: [{ chains: [{ skipped: { length: 1 } }, {}] }] },
  },
  'leaves out a skipped webhook of the other type': {
    given: [OPT_IN],
    query: { cell: `${WIDGETS}/v1`, namespace: 'default', type: 'mutating' },
    shows: { targets: [{ chains: [{ skipped: [] }, {}] }] },
  },
  'has one subresource': {
    query: { cell: 'pods/v1/exec' },
    shows: { targets: [{ subresource: 'exec' }] },
  },
  'says that a subresource takes no writes': {
    query: { cell: 'pods/v1/log' },
    shows: { missing: 'Not served' },
  },
  'says that there is no such resource': {
    query: { cell: 'nothing/v1' },
    shows: { missing: 'No such resource' },
  },
});
