import type { Check } from '@/lib/analysis/checks/check';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { OUTAGE_IMPACT, OUTAGE_SEVERITY, outagesBy } from './outage';

export const servicePortMismatch: Check = {
  id: 'service-port-mismatch',
  family: 'backends',
  title: 'The Service lacks the port',
  flag: 'Backend down',
  inputs: ['discovery', 'services'],
  needsRuntimeState: true,
  runbook: {
    severity: OUTAGE_SEVERITY,
    meaning:
      '`clientConfig.service.port`, which defaults to 443, is not a port of the Service. Clients see `no service port ... found`.',
    impact: OUTAGE_IMPACT,
    diagnosis:
      "Compare it with `spec.ports[].port` of the Service. The usual slip is to give the container's port.",
    mitigation: 'Correct the port in the configuration, or add it to the Service.',
    ignoreWhen: 'Never: the webhook cannot be called.',
  },
  example: {
    faulty: [validator({ clientConfig: clientConfig({ port: 9443 }) })],
    fixed: [validator({ clientConfig: clientConfig({ port: 443 }) })],
  },
  run: (context) => outagesBy('service-port-mismatch', context),
};
