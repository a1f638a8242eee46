import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { clientConfig, service, validator } from '@/lib/model/examples/builders';
import { servicePortMismatch } from './service-port-mismatch';

const toContainerPort = { clientConfig: clientConfig({ port: 9443 }) };

describeCheck(servicePortMismatch, {
  "the container's port": {
    given: [validator(toContainerPort)],
    finds: [{ severity: 'critical', message: 'no port 9443 (it has 443)' }],
  },
  'failing open': {
    given: [validator({ ...toContainerPort, failurePolicy: 'Ignore' })],
    finds: [{ severity: 'warning' }],
  },
  'the Service has that port': {
    given: [validator(toContainerPort), service({ port: 9443 })],
    finds: [],
  },
  'an ExternalName Service': {
    given: [validator(toContainerPort), service({ type: 'ExternalName' })],
    finds: [],
  },
});
