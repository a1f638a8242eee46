import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { validating, validator, webhook } from '@/lib/model/examples/builders';
import { namePlaceholderDomain } from './name-placeholder-domain';

describeCheck(namePlaceholderDomain, {
  'one finding for each configuration': {
    given: [validating([webhook({ name: 'a.kb.io' }), webhook({ name: 'b.example.com' })])],
    finds: [{ severity: 'info', message: 'a.kb.io and b.example.com' }],
  },
  'a domain that only ends alike': { given: [validator({ name: 'widget.mykb.io' })], finds: [] },
});
