import type { Check } from '@/lib/analysis/checks/check';
import { clientConfig, runningApp, validating, webhook } from '@/lib/model/examples/builders';
import { OUTAGE_IMPACT, OUTAGE_SEVERITY, outagesBy } from './outage';

export const serviceMissing: Check = {
  id: 'service-missing',
  family: 'backends',
  title: "The backend's Service does not exist",
  flag: 'Backend down',
  inputs: ['discovery', 'services'],
  needsRuntimeState: true,
  runbook: {
    severity: OUTAGE_SEVERITY,
    meaning:
      '`clientConfig.service` names a Service that is not in the cluster. Clients see `service "..." not found`.',
    impact: OUTAGE_IMPACT,
    diagnosis:
      'List the Services in that namespace. Look for a changed release name or prefix, or an install into another namespace.',
    mitigation:
      'Create the Service again, or correct the reference. Triage offers ways to let requests through meanwhile.',
    ignoreWhen: 'An install is under way, and the Service is about to be created.',
  },
  example: {
    given: [
      validating([
        webhook(),
        webhook({ name: 'audit.shop.acme.dev', clientConfig: clientConfig({ app: 'audit' }) }),
      ]),
    ],
    faulty: [],
    fixed: runningApp('audit'),
  },
  run: (context) => outagesBy('service-missing', context),
};
