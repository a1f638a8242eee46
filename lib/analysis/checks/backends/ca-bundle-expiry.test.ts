import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { EXPIRED_CA, VALID_CA } from '@/lib/model/examples/certificates';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import { caBundleExpiry } from './ca-bundle-expiry';

const old = { clientConfig: clientConfig({ caBundle: EXPIRED_CA }) };
const WEEK_BEFORE = '2020-12-25T00:00:00Z';

describeCheck(caBundleExpiry, {
  expired: {
    given: [validator(old)],
    finds: [{ severity: 'critical', message: 'expired on 2021-01-01' }],
  },
  'expired, failing open': {
    given: [validator({ ...old, failurePolicy: 'Ignore' })],
    finds: [{ severity: 'warning' }],
  },
  'an expired certificate beside a valid one': {
    given: [
      validator({
        clientConfig: clientConfig({ caBundle: btoa(atob(EXPIRED_CA) + atob(VALID_CA)) }),
      }),
    ],
    finds: [],
  },
  '14 days left': {
    given: [validator(old)],
    now: '2020-12-18T00:00:00Z',
    finds: [{ severity: 'warning', message: 'expires on 2021-01-01' }],
  },
  '15 days left': { given: [validator(old)], now: '2020-12-17T00:00:00Z', finds: [] },
  'an injector rotates it': {
    given: [validator(old, { annotations: { [INJECT_CA_FROM]: 'shop-system/shop-webhook' } })],
    now: WEEK_BEFORE,
    finds: [],
  },
});
