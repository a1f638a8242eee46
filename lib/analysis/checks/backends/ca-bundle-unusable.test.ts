import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { VALID_CA } from '@/lib/model/examples/certificates';
import { caBundleUnusable } from './ca-bundle-unusable';

const trusting = (caBundle: string) => ({ clientConfig: clientConfig({ caBundle }) });

describeCheck(caBundleUnusable, {
  'a placeholder': {
    given: [validator(trusting('Cg=='))],
    finds: [{ severity: 'critical', message: 'no PEM certificate' }],
  },
  'empty for a Service, failing open': {
    given: [validator({ ...trusting(''), failurePolicy: 'Ignore' })],
    finds: [{ severity: 'warning', message: 'is empty' }],
  },
  'empty for a URL': {
    given: [validator({ clientConfig: { url: 'https://hooks.acme.dev' } })],
    finds: [],
  },
  'a placeholder for a URL': {
    given: [validator({ clientConfig: { url: 'https://hooks.acme.dev', caBundle: 'Cg==' } })],
    finds: [{ severity: 'critical' }],
  },
  'empty for the API server itself': {
    given: [validator({ clientConfig: { service: { namespace: 'default', name: 'kubernetes' } } })],
    finds: [],
  },
  'a certificate among other text': {
    given: [validator(trusting(btoa(`# The shop\n${atob(VALID_CA)}`)))],
    finds: [],
  },
});
