import { binding, policy, rule } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { policyWithoutBinding } from './policy-without-binding';

const limit = policy('replica-limit', { matchConstraints: { resourceRules: [rule()] } });

describeCheck(policyWithoutBinding, {
  'no binding': { given: [limit], finds: [{ severity: 'info' }] },
  'one that only audits': {
    given: [limit, binding('replica-limit', { validationActions: ['Audit'] })],
    finds: [],
  },
  'one of the other type': {
    given: [{ ...limit, kind: 'MutatingAdmissionPolicy' }, binding('replica-limit')],
    finds: [{ message: 'MutatingAdmissionPolicy replica-limit' }],
  },
});
