import type { Check } from '@/lib/analysis/checks/check';
import { hostOf, misnamedCertificate } from '@/lib/analysis/health/serving-certificate';
import { listOf } from '@/lib/base/words';
import { certificate } from '@/lib/model/examples/builders';
import { lookup } from '@/lib/model/snapshot/lookup';
import { aboutCertificate, byCertificate, INJECTED_EXAMPLE } from './injection';
import { OUTAGE_IMPACT, OUTAGE_SEVERITY, outageOf } from './outage';

export const certificateNameMismatch: Check = {
  id: 'certificate-name-mismatch',
  family: 'backends',
  title: 'The certificate is for another name',
  flag: 'Certificate for another name',
  inputs: ['discovery', 'certificates'],
  needsRuntimeState: true,
  runbook: {
    severity: OUTAGE_SEVERITY,
    meaning:
      'The `dnsNames` of the Certificate in `cert-manager.io/inject-ca-from` do not cover `service.namespace.svc`, the name that the API server verifies. Clients see `certificate is valid for ..., not ...`.',
    impact: OUTAGE_IMPACT,
    diagnosis:
      'Compare `spec.dnsNames` with the Service. A name that ends in `.cluster.local` is not enough.',
    mitigation:
      'Add the name to the Certificate, and restart the backend if it does not reload its certificate.',
    ignoreWhen:
      'The annotation only supplies the CA, and the backend serves another certificate from the same issuer.',
  },
  example: {
    given: [INJECTED_EXAMPLE],
    faulty: [certificate({ dnsName: 'webhook-service.system.svc' })],
    fixed: [certificate({ dnsName: 'shop-webhook.shop-system.svc' })],
  },
  *run(context) {
    const { snapshot } = context;
    for (const [name, configurations] of byCertificate(snapshot)) {
      const { dnsNames = [] } = lookup(snapshot).certificates.get(name)?.spec ?? {};
      const webhooks = configurations
        .flatMap((each) => each.webhooks)
        .filter(({ backend }) => misnamedCertificate(snapshot, backend));
      if (webhooks.length === 0) continue;
      const hosts = listOf(webhooks.map(({ backend }) => hostOf(backend)));
      const { effect, ...outage } = outageOf(snapshot, webhooks);
      yield {
        ...aboutCertificate(context, name, webhooks),
        ...outage,
        message: `Certificate ${name} is not valid for ${hosts}. ${effect}`,
        evidence: [{ field: `Certificate ${name}: spec.dnsNames`, value: dnsNames.join(', ') }],
        fix: { summary: `Add ${hosts} to the dnsNames of the Certificate.` },
      };
    }
  },
};
