import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  clientConfig,
  mutating,
  rule,
  validating,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import type { WebhookManifest } from '@/lib/model/snapshot/objects';
import { duplicateRegistration } from './duplicate-registration';

const besideOld = (overrides: Partial<WebhookManifest>) => [
  validator(),
  validator(overrides, { name: 'shop-old' }),
];

describeCheck(duplicateRegistration, {
  'a copy under another name': {
    given: besideOld({ name: 'old.shop.acme.dev' }),
    finds: [
      {
        severity: 'warning',
        message: 'shop and shop-old',
        withheld: 'which configuration is the leftover',
      },
    ],
  },
  'rules that overlap': {
    given: besideOld({ rules: [rule({ resources: ['*'] })] }),
    finds: [{ severity: 'warning' }],
  },
  'other operations': {
    given: besideOld({ rules: [rule({ operations: ['DELETE'] })] }),
    finds: [],
  },
  'another path': {
    given: besideOld({ clientConfig: clientConfig({ path: '/audit' }) }),
    finds: [],
  },
  'another selector, as with Istio revisions': {
    given: besideOld({ objectSelector: { matchLabels: { 'istio.io/rev': 'canary' } } }),
    finds: [],
  },
  'another condition': {
    given: besideOld({ matchConditions: [{ name: 'real', expression: '!request.dryRun' }] }),
    finds: [],
  },
  'the other type': { given: [validator(), mutating([webhook()])], finds: [] },
  'within one configuration': {
    given: [validating([webhook(), webhook({ name: 'again.shop.acme.dev' })])],
    finds: [],
  },
});
