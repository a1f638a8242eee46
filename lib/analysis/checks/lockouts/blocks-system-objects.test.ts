import { endpointSlice, outside, rule, validator } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { blocksSystemObjects } from './blocks-system-objects';

const guarding = (resources, overrides = {}) =>
  validator({
    rules: [rule({ apiGroups: [''], resources })],
    namespaceSelector: outside('shop-system'),
    ...overrides,
  });
const labelled = (operator) => ({
  objectSelector: { matchExpressions: [{ key: 'shop', operator }] },
});

describeCheck(blocksSystemObjects, {
  'all three kinds': {
    given: [guarding(['secrets', 'configmaps', 'serviceaccounts'])],
    finds: [
      {
        severity: 'warning',
        message: 'secrets, configmaps and serviceaccounts',
        run: 'kube-system',
      },
    ],
  },
  'while the backend is down': {
    given: [guarding(['secrets']), endpointSlice({ ready: 0 })],
    finds: [{ severity: 'critical' }],
  },
  'another kind': { given: [guarding(['services'])], finds: [] },
  'failing open': { given: [guarding(['secrets'], { failurePolicy: 'Ignore' })], finds: [] },
  'opt-out': {
    given: [guarding(['secrets'], labelled('DoesNotExist'))],
    finds: [{ severity: 'warning' }],
  },
  'opt-in': { given: [guarding(['secrets'], labelled('Exists'))], finds: [] },
  'a condition leaves system users out': {
    given: [
      guarding(['configmaps'], {
        matchConditions: [
          { name: 'people', expression: "!request.userInfo.username.startsWith('system:')" },
        ],
      }),
    ],
    finds: [],
  },
  'it blocks the pods of kube-system too': { given: [guarding(['secrets', 'pods'])], finds: [] },
  'it intercepts nodes too': { given: [guarding(['secrets', 'nodes'])], finds: [] },
});
