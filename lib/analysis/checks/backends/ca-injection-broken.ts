import type { Check } from '@/lib/analysis/checks/check';
import { listOf } from '@/lib/base/words';
import { certificate } from '@/lib/model/examples/builders';
import { lookup } from '@/lib/model/snapshot/lookup';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import { isPending, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { aboutCertificate, byCertificate, INJECTED_EXAMPLE } from './injection';

function faultOf(snapshot: Snapshot, name: string): string | undefined {
  if (isPending(snapshot, 'Certificate', name)) return undefined;
  const found = lookup(snapshot).certificates.get(name);
  if (!found) return 'does not exist';
  const ready = found.status?.conditions?.find(({ type }) => type === 'Ready');
  if (ready?.status === 'True') return undefined;
  return ready?.message ? `is not ready (${ready.message})` : 'is not ready';
}

export const caInjectionBroken: Check = {
  id: 'ca-injection-broken',
  family: 'backends',
  title: 'The CA cannot be injected',
  flag: 'CA is not injected',
  inputs: ['certificates'],
  needsRuntimeState: true,
  runbook: {
    severity: 'Warning.',
    meaning:
      '`cert-manager.io/inject-ca-from` names a Certificate that does not exist, or is not ready.',
    impact:
      'The `caBundle` stays as it is. Calls start to fail when the serving certificate is next replaced, or at once on a new install.',
    diagnosis:
      'The value must be `namespace/name` of a Certificate. Look for an unreplaced kustomize variable or a missing prefix. If the Certificate exists, read its conditions and those of its Issuer.',
    mitigation: 'Correct the annotation at the source, or repair the Certificate.',
    ignoreWhen: 'Something else keeps the bundle up to date, and the annotation is left over.',
  },
  example: {
    given: [INJECTED_EXAMPLE],
    faulty: [certificate({ ready: false })],
    fixed: [certificate({ ready: true })],
  },
  *run(context) {
    for (const [name, configurations] of byCertificate(context.snapshot)) {
      const fault = faultOf(context.snapshot, name);
      const webhooks = configurations.flatMap((each) => each.webhooks);
      if (!fault || webhooks.length === 0) continue;
      yield {
        ...aboutCertificate(context, name, webhooks),
        severity: 'warning',
        message: `Certificate ${name} ${fault}, so the caBundle of ${listOf(configurations.map((each) => each.name))} will not follow a rotation.`,
        evidence: [{ field: `metadata.annotations[${INJECT_CA_FROM}]`, value: name }],
        fix: {
          summary:
            'Point the annotation at the serving Certificate, as namespace/name, and see that it is ready.',
        },
      };
    }
  },
};
