import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { crd, mutating, validating, webhook } from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { timeoutsAddUp } from './timeouts-add-up';

const waiting = (name: string, timeoutSeconds: number, overrides: Partial<WebhookManifest> = {}) =>
  webhook({ name: `${name}.shop.acme.dev`, timeoutSeconds, failurePolicy: 'Ignore', ...overrides });
const tier = (name: string) => ({ namespaceSelector: { matchLabels: { tier: name } } });

describeCheck(timeoutsAddUp, {
  '34 s, all failing open': {
    given: [mutating([waiting('a', 17), waiting('b', 17)])],
    finds: [{ severity: 'warning', message: 'can wait 34 s', withheld: 'observed traffic' }],
  },
  '33 s': { given: [mutating([waiting('a', 17), waiting('b', 16)])], finds: [] },
  'one fails closed': {
    given: [mutating([waiting('a', 17), waiting('b', 17, { failurePolicy: 'Fail' })])],
    finds: [{ severity: 'info' }],
  },
  'validators run side by side': {
    given: [validating([waiting('a', 30), waiting('b', 30)])],
    finds: [],
  },
  'the slowest validator counts': {
    given: [mutating([waiting('a', 4)]), validating([waiting('b', 30), waiting('c', 20)])],
    finds: [{ message: '34 s for a.shop.acme.dev and b.shop.acme.dev' }],
  },
  'selectors exclude each other': {
    given: [mutating([waiting('a', 30, tier('a')), waiting('b', 30, tier('b'))])],
    finds: [],
  },
  'namespace selectors do not part cluster-scoped objects': {
    given: [
      mutating([waiting('a', 30, tier('a')), waiting('b', 30, tier('b'))]),
      crd({ scope: 'Cluster' }),
    ],
    finds: [{ severity: 'warning' }],
  },
  'only the slowest is excluded': {
    given: [
      mutating([
        waiting('a', 30, tier('a')),
        waiting('b', 20, tier('b')),
        waiting('c', 20, tier('b')),
      ]),
    ],
    finds: [{ message: '40 s for b.shop.acme.dev and c.shop.acme.dev' }],
  },
});
