import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { rule, validator } from '@/lib/model/examples/builders';
import { webhookWithoutRules } from './webhook-without-rules';

describeCheck(webhookWithoutRules, {
  'an empty list': {
    given: [validator({ rules: [] })],
    finds: [{ severity: 'info', message: 'never called' }],
  },
  'no list': { given: [validator({ rules: undefined })], finds: [{ severity: 'info' }] },
  'a rule, although it is dead': {
    given: [validator({ rules: [rule({ resources: ['widget'] })] })],
    finds: [],
  },
});
