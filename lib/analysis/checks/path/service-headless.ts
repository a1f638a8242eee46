import { backendOfCallee, calleesInUse, type Remote } from '@/lib/analysis/calls/callee';
import { calleeNames } from '@/lib/analysis/calls/callee-names';
import { isAnswering } from '@/lib/analysis/calls/state';
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutCallees } from '@/lib/analysis/checks/observed/failures';
import { groupBy } from '@/lib/base/collections';
import { service, validator } from '@/lib/model/examples/builders';
import { lookup } from '@/lib/model/snapshot/lookup';
import { backendName, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { PATH_SEVERITY } from './backends';

function callsHeadless(snapshot: Snapshot, callee: Remote): boolean {
  const name = backendName(backendOfCallee(callee));
  return lookup(snapshot).services.get(name)?.spec?.clusterIP === 'None';
}

export const serviceHeadless: Check = {
  id: 'service-headless',
  family: 'path',
  title: "A backend's Service is headless",
  flag: 'Headless Service',
  inputs: ['discovery', 'services'],
  explains: ['headless-service'],
  runbook: {
    severity: PATH_SEVERITY,
    meaning:
      "A webhook's Service has `clusterIP: None`, and the API server's counters show no call that succeeded.",
    impact:
      'The API server dials the cluster IP, so every call fails with `cannot route to service with ClusterIP "None"` although the pods are ready.',
    diagnosis: 'Send a matching request with `--dry-run=server`.',
    mitigation:
      'Create the Service again without `clusterIP: None`, or give the webhook a Service of its own.',
    ignoreWhen:
      'The API server runs with `--enable-aggregator-routing`, as on many managed clusters. It then dials the endpoints.',
  },
  example: {
    given: [validator()],
    faulty: [service({ clusterIP: 'None' })],
    fixed: [service()],
  },
  *run(context) {
    const { snapshot } = context;
    const headless = calleesInUse(snapshot).filter((each) => callsHeadless(snapshot, each));
    for (const [key, callees] of groupBy(headless, (each) => backendKey(backendOfCallee(each)))) {
      if (callees.some((each) => isAnswering(snapshot, backendOfCallee(each)))) continue;
      const name = backendName(backendOfCallee(callees[0]));
      yield {
        ...aboutCallees(context, key, callees),
        severity: 'warning',
        message: `Calls to ${calleeNames(callees)} fail unless the API server runs with --enable-aggregator-routing: Service ${name} is headless.`,
        evidence: [{ field: `Service ${name}: spec.clusterIP`, value: 'None' }],
        fix: {
          summary: `Create Service ${name} again without clusterIP: None.`,
          withheld:
            'The field cannot be patched, and a StatefulSet or a client may need the Service to be headless.',
        },
      };
    }
  },
};
