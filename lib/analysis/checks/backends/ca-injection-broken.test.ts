import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  certificate,
  clientConfig,
  mutating,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import { caInjectionBroken } from './ca-injection-broken';

const injected = { annotations: { [INJECT_CA_FROM]: 'shop-system/shop-webhook' } };

describeCheck(caInjectionBroken, {
  'no such Certificate, for two configurations': {
    given: [validator({}, injected), mutating([webhook()], injected)],
    finds: [{ severity: 'warning', message: 'does not exist' }],
  },
  'not ready': {
    given: [validator({}, injected), certificate({ ready: false })],
    finds: [{ severity: 'warning', message: 'is not ready' }],
  },
  ready: { given: [validator({}, injected), certificate()], finds: [] },
  'orphaned-configuration replaces it': {
    given: [validator({ clientConfig: clientConfig({ app: 'legacy' }) }, injected)],
    finds: [],
  },
});
