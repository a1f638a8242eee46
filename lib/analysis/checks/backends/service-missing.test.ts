import { describeCheck } from '@/lib/analysis/checks/test-cases';
import {
  clientConfig,
  mutating,
  namespaceOwner,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { serviceMissing } from './service-missing';

const gone = { clientConfig: clientConfig({ app: 'legacy' }) };
const owned = { ownerReferences: [namespaceOwner()] };

describeCheck(serviceMissing, {
  'webhooks that share the Service share the finding': {
    given: [validator(gone, owned), mutating([webhook(gone)], owned)],
    finds: [{ severity: 'critical', message: 'legacy-system/legacy-webhook does not exist' }],
  },
  'failing open': {
    given: [validator({ ...gone, failurePolicy: 'Ignore' }, owned)],
    finds: [{ severity: 'warning' }],
  },
  'orphaned-configuration replaces it': { given: [validator(gone)], finds: [] },
  'a URL': {
    given: [validator({ clientConfig: { url: 'https://hooks.acme.dev/validate' } }, owned)],
    finds: [],
  },
});
