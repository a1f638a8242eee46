import { binding, policy, rule } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { bindingWithoutPolicy } from './binding-without-policy';

const limit = policy('replica-limit', { matchConstraints: { resourceRules: [rule()] } });

describeCheck(bindingWithoutPolicy, {
  'a misspelt name': {
    given: [limit, binding('replica-limits')],
    finds: [{ severity: 'warning', message: 'similar name is replica-limit.' }],
  },
  'the right name': { given: [limit, binding('replica-limit')], finds: [] },
  'a policy of the other type': {
    given: [{ ...limit, kind: 'MutatingAdmissionPolicy' }, binding('replica-limit')],
    finds: [{ message: 'no ValidatingAdmissionPolicy' }],
  },
  'manifests, which may leave the policy out': {
    given: [binding('replica-limit')],
    complete: false,
    finds: [],
    notEvaluated: 'runtime state',
  },
});
