import { groupBy, unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Check } from '@/lib/analysis/checks/check';
import { aboutCrds } from '@/lib/analysis/checks/subjects';
import { clientConfig, crd } from '@/lib/model/examples/builders';
import { showEndpoints } from '@/lib/analysis/fixes/diagnostics';
import { RESTORE } from '@/lib/analysis/errors/faults';
import { healthOf } from '@/lib/analysis/health/backend';
import { versionsNeedingConversion } from '@/lib/analysis/health/conversion';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { backendUrl } from '@/lib/model/snapshot/snapshot';

export const conversionUnreachable: Check = {
  id: 'conversion-unreachable',
  family: 'crds',
  title: 'A conversion webhook cannot be reached',
  flag: 'Conversion down',
  inputs: [...API_INPUTS, 'services', 'endpointslices'],
  needsRuntimeState: true,
  runbook: {
    severity: 'Critical when the CRD serves several versions, else warning.',
    meaning:
      "The Service, port, endpoints or `caBundle` of a CRD's conversion webhook is broken. Clients see `conversion webhook for ... failed`.",
    impact:
      'Reads and writes fail in every version but the stored one. Namespaces that hold such objects stay terminating, and their garbage collection stops. The CRD still looks healthy, and no failurePolicy applies.',
    diagnosis:
      'Look at `spec.conversion` of the CRD. `system/webhook-service` is a Kubebuilder placeholder that was never replaced.',
    mitigation:
      'Restore the backend. Meanwhile, clients can use the storage version. Do not switch the strategy to `None` unless the schemas are the same, because fields would be dropped from stored objects.',
    ignoreWhen: 'One version is served, and every object is stored in it.',
  },
  example: {
    faulty: [
      crd({
        conversion: {
          ...clientConfig(),
          service: { namespace: 'system', name: 'webhook-service' },
        },
      }),
    ],
    fixed: [crd({ conversion: clientConfig({ path: '/convert' }) })],
  },
  *run(context) {
    const { snapshot, kubectl } = context;
    const broken = snapshot.resources.flatMap((api) => {
      const { faults = [] } = api.conversion ? healthOf(snapshot, api.conversion) : {};
      return api.conversion && faults.length > 0 ? [{ api, backend: api.conversion, faults }] : [];
    });
    for (const [key, group] of groupBy(broken, ({ backend }) => backendKey(backend))) {
      const faults = group.flatMap((each) => each.faults);
      const names = group.map(({ api }) => api.name);
      const failing = group.flatMap(({ api }) => versionsNeedingConversion(snapshot, api));
      const topic = aboutCrds(context, key, names);
      const { service } = group[0].backend;
      yield {
        ...topic,
        diagnose: service ? showEndpoints(kubectl, service) : topic.diagnose,
        severity: group.some(({ api }) => api.versions.filter(({ served }) => served).length > 1)
          ? 'critical'
          : 'warning',
        impact: failing.length > 0 ? 'refused' : undefined,
        message: [
          `The conversion webhook of ${listOf(names, 3)} cannot be called.`,
          ...unique(faults.map(({ message }) => message)),
          failing.length > 0
            ? `Requests in ${listOf(failing)} fail.`
            : 'No served version needs conversion at the moment.',
        ].join(' '),
        evidence: group.map(({ api, backend }) => ({
          field: `${api.name}: spec.conversion.webhook.clientConfig`,
          value: backendUrl(backend),
        })),
        fix: {
          summary: unique(faults.map(({ cause }) => RESTORE[cause])).join(' '),
          withheld: 'Switching conversion off can drop fields from stored objects for good.',
        },
      };
    }
  },
};
