import type { CheckContext, Topic } from '@/lib/analysis/checks/check';
import { aboutWebhooks } from '@/lib/analysis/checks/subjects';
import { showCertificates } from '@/lib/analysis/fixes/diagnostics';
import { injectedCertificateOf } from '@/lib/analysis/health/serving-certificate';
import { isOrphaned } from '@/lib/analysis/ownership/orphans';
import { groupBy, type NonEmpty } from '@/lib/base/collections';
import { validator } from '@/lib/model/examples/builders';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import type { Configuration, Snapshot, Webhook } from '@/lib/model/snapshot/snapshot';

export const INJECTED_EXAMPLE = validator(
  {},
  { annotations: { [INJECT_CA_FROM]: 'shop-system/shop-webhook' } },
);

/** Configurations by the `namespace/name` of the Certificate that they take their CA from. */
export function byCertificate(snapshot: Snapshot): [string, NonEmpty<Configuration>][] {
  const configurations = snapshot.configurations.filter((each) => !isOrphaned(snapshot, each));
  const groups = groupBy(configurations, (each) => injectedCertificateOf(each) ?? '');
  return [...groups].filter(([certificate]) => certificate);
}

export function aboutCertificate(
  context: CheckContext,
  certificate: string,
  webhooks: readonly Webhook[],
): Topic {
  return {
    ...aboutWebhooks(context, certificate.replaceAll('/', ':'), webhooks),
    diagnose: showCertificates(context.kubectl),
  };
}
