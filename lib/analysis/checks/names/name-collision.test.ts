import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, mutating, podRule, validator, webhook } from '@/lib/model/examples/builders';
import { nameCollision } from './name-collision';

const elsewhere = { clientConfig: clientConfig({ app: 'audit' }) };

describeCheck(nameCollision, {
  'three namesakes are one finding': {
    given: [
      validator(),
      validator(elsewhere, { name: 'audit' }),
      validator({ rules: [podRule()] }, { name: 'pods' }),
    ],
    finds: [{ severity: 'info', message: 'audit, pods and shop' }],
  },
  'namesakes of different types': {
    given: [validator(), mutating([webhook(elsewhere)])],
    finds: [],
  },
  'a copy belongs to duplicate-registration': {
    given: [validator(), validator({}, { name: 'shop-old' })],
    finds: [],
  },
});
