import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { validating, validator, webhook } from '@/lib/model/examples/builders';
import { INJECT_CA_FROM, LAST_APPLIED, type FieldSet } from '@/lib/model/snapshot/objects';
import { fieldManagerConflict } from './field-manager-conflict';

const writes = (manager: string, fields: FieldSet, operation = 'Update') => ({
  manager,
  operation,
  fieldsV1: { 'f:webhooks': { 'k:{"name":"widget.shop.acme.dev"}': fields } },
});
const BUNDLE = { 'f:clientConfig': { 'f:caBundle': {} } };
const CREATED = { 'f:name': {}, 'f:rules': {} };
const INJECTED = { [INJECT_CA_FROM]: 'shop-system/shop-webhook' };
const applied = (caBundle: string) => ({
  [LAST_APPLIED]: JSON.stringify({ webhooks: [{ clientConfig: { caBundle } }] }),
});
const rotated = (generation: number) =>
  validator(
    {},
    {
      generation,
      annotations: applied('Cg=='),
      managedFields: [writes('kubectl', CREATED), writes('rotator', BUNDLE)],
    },
  );
const sharedWith = (fields: FieldSet, generation: number) =>
  validator(
    {},
    {
      generation,
      managedFields: [writes('shop-operator', CREATED), writes('admissionsenforcer', fields)],
    },
  );

describeCheck(fieldManagerConflict, {
  'an applied bundle and an injector': {
    given: [validator({}, { annotations: { ...INJECTED, ...applied('Cg==') } })],
    finds: [
      {
        severity: 'warning',
        withheld: 'would overwrite a patch',
        snippet: '.webhooks[]?.clientConfig.caBundle',
      },
    ],
  },
  'an empty applied bundle': {
    given: [validator({}, { annotations: { ...INJECTED, ...applied('') } })],
    finds: [],
  },
  'an applied bundle and no injector': {
    given: [validator({}, { annotations: applied('Cg==') })],
    finds: [],
  },
  'a bundle applied on the server side': {
    given: [
      validator(
        {},
        { annotations: INJECTED, managedFields: [writes('argocd-controller', BUNDLE, 'Apply')] },
      ),
    ],
    finds: [{ severity: 'warning' }],
  },
  'a manifest with a bundle and an injector': {
    given: [validator({}, { annotations: INJECTED })],
    complete: false,
    finds: [{ severity: 'warning' }],
  },
  'a live object that holds the injected bundle': {
    given: [validator({}, { annotations: INJECTED, uid: 'live' })],
    complete: false,
    finds: [],
  },
  'a controller replaced the bundle once': { given: [rotated(2)], finds: [{ severity: 'info' }] },
  'a controller replaced it again': {
    given: [rotated(3)],
    finds: [{ severity: 'warning', message: 'rotator also writes' }],
  },
  'an operator applies its own bundle': {
    given: [
      validator(
        {},
        {
          generation: 9,
          annotations: applied('Cg=='),
          managedFields: [writes('shop-operator', { ...CREATED, ...BUNDLE })],
        },
      ),
    ],
    finds: [],
  },
  'an operator adds a webhook of its own beside an applied one': {
    given: [
      validating([webhook(), webhook({ name: 'applied.shop.acme.dev' })], {
        generation: 9,
        annotations: applied('Cg=='),
        managedFields: [
          writes('shop-operator', { ...CREATED, ...BUNDLE }),
          {
            manager: 'kubectl-client-side-apply',
            fieldsV1: {
              'f:webhooks': { 'k:{"name":"applied.shop.acme.dev"}': { ...CREATED, ...BUNDLE } },
            },
          },
        ],
      }),
    ],
    finds: [],
  },
  'a second manager on a selector, thousands of times': {
    given: [sharedWith({ 'f:namespaceSelector': {} }, 4000)],
    finds: [
      {
        severity: 'warning',
        message: 'shop-operator and admissionsenforcer',
        snippet: 'RespectIgnoreDifferences=true',
      },
    ],
  },
  'a second manager on a selector, a few times': {
    given: [sharedWith({ 'f:namespaceSelector': {} }, 40)],
    finds: [],
  },
  'a second manager on another field': { given: [sharedWith(BUNDLE, 4000)], finds: [] },
});
