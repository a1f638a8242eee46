import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { mutating, validator, webhook } from '@/lib/model/examples/builders';
import { nameScaffoldDefault } from './name-scaffold-default';

describeCheck(nameScaffoldDefault, {
  validating: {
    given: [validator({}, { name: 'validating-webhook-configuration' })],
    finds: [{ severity: 'warning', withheld: 'cannot be renamed' }],
  },
  mutating: {
    given: [mutating([webhook()], { name: 'mutating-webhook-configuration' })],
    finds: [{ severity: 'warning' }],
  },
  'with a prefix': {
    given: [validator({}, { name: 'shop-validating-webhook-configuration' })],
    finds: [],
  },
});
