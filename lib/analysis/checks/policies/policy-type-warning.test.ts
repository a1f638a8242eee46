import { policy, rule } from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { policyTypeWarning } from './policy-type-warning';

const checked = (expressionWarnings, failurePolicy?) => ({
  ...policy('limit', { failurePolicy, matchConstraints: { resourceRules: [rule()] } }),
  status: { typeChecking: { expressionWarnings } },
});
const warnings = [0, 1].map((index) => ({
  fieldRef: `spec.validations[${index}].expression`,
  warning: 'undefined field',
}));

describeCheck(policyTypeWarning, {
  'two warnings': {
    given: [checked(warnings)],
    finds: [{ severity: 'warning', message: 'counts as a violation' }],
  },
  'failing open': {
    given: [checked(warnings, 'Ignore')],
    finds: [{ message: 'passes unchecked' }],
  },
  'no warnings': { given: [checked([])], finds: [] },
  'not checked yet': { given: [policy('limit', {})], finds: [] },
});
