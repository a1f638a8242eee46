import { mutating, podRule, validator, webhook } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { mutatesPodUpdates } from './mutates-pod-updates';

const onUpdate = (overrides = {}) => podRule({ operations: ['UPDATE'], ...overrides });
const mutator = (...rules) => [mutating([webhook({ rules })])];

describeCheck(mutatesPodUpdates, {
  UPDATE: { given: mutator(podRule(), onUpdate()), finds: [{ severity: 'info' }] },
  'every operation': {
    given: mutator(podRule({ operations: ['*'] })),
    finds: [{ severity: 'info' }],
  },
  'UPDATE of something else': {
    given: mutator(podRule(), onUpdate({ resources: ['services'] })),
    finds: [],
  },
  'a subresource': {
    given: mutator(onUpdate({ resources: ['pods/ephemeralcontainers'] })),
    finds: [],
  },
  'a catch-all': {
    given: mutator(podRule(), onUpdate({ apiGroups: ['*'], resources: ['*'] })),
    finds: [],
  },
  validating: { given: [validator({ rules: [onUpdate()] })], finds: [] },
  'a condition keeps it to CREATE': {
    given: [
      mutating([
        webhook({
          rules: [podRule({ operations: ['*'] })],
          matchConditions: [{ name: 'new', expression: "request.operation == 'CREATE'" }],
        }),
      ]),
    ],
    finds: [],
  },
});
