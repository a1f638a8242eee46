import type { Check } from '@/lib/analysis/checks/check';
import { endpointSlice, validator } from '@/lib/model/examples/builders';
import { OUTAGE_IMPACT, OUTAGE_SEVERITY, outagesBy } from './outage';

export const serviceWithoutEndpoints: Check = {
  id: 'service-without-endpoints',
  family: 'backends',
  title: 'The backend has no ready endpoints',
  flag: 'Backend down',
  inputs: ['discovery', 'services', 'endpointslices'],
  needsRuntimeState: true,
  runbook: {
    severity: OUTAGE_SEVERITY,
    meaning:
      'No EndpointSlice of the Service lists a ready address for that port. Clients see `no endpoints available`, `connection refused` or a timeout. URL backends and ExternalName Services are not observable, and are never reported here.',
    impact: OUTAGE_IMPACT,
    diagnosis:
      "Look at the backend's pods: are they pending, crashing or unready? If they are ready, compare their labels with the selector of the Service. If there are none, the Events of the ReplicaSet show whether a webhook is refusing them.",
    mitigation: 'Restore the pods. Triage offers ways to let requests through meanwhile.',
    ignoreWhen: 'The backend is scaled to zero on purpose, and the webhook is `Ignore`.',
  },
  example: {
    given: [validator()],
    faulty: [endpointSlice({ ready: 0, unready: 1 })],
    fixed: [endpointSlice({ ready: 2 })],
  },
  run: (context) => outagesBy('service-without-endpoints', context),
};
