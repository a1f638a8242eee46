import { derived } from '@/lib/base/derived';
import { INJECT_CA_FROM_SECRET } from '@/lib/model/inputs/kubernetes';
import { lookup } from '@/lib/model/snapshot/lookup';
import { INJECT_CA_FROM } from '@/lib/model/snapshot/objects';
import type { Backend, Configuration, Snapshot } from '@/lib/model/snapshot/snapshot';

/** The name that the API server verifies. Empty for a URL backend. */
export function hostOf({ service }: Backend): string {
  return service ? `${service.name}.${service.namespace}.svc` : '';
}

/** A wildcard stands for exactly one label. */
function covers(dnsName: string, host: string): boolean {
  return [host, host.replace(/^[^.]+/, '*')].includes(dnsName.toLowerCase());
}

/** The Certificate that cainjector takes the CA from, as `namespace/name`. A named Secret wins over it. */
export function injectedCertificateOf({ object }: Configuration): string | undefined {
  const { annotations = {} } = object.metadata;
  return annotations[INJECT_CA_FROM_SECRET] ? undefined : annotations[INJECT_CA_FROM];
}

const certificateNames = derived(
  ({ configurations }: Snapshot) =>
    new Map(
      configurations.flatMap((configuration) =>
        configuration.webhooks.map(({ backend }) => [
          backend,
          injectedCertificateOf(configuration),
        ]),
      ),
    ),
);

/** The cert-manager Certificate behind a backend, as `namespace/name`, if it is for another host. */
export function misnamedCertificate(snapshot: Snapshot, backend: Backend): string | undefined {
  const name = certificateNames(snapshot).get(backend);
  const host = hostOf(backend);
  if (!name || !host) return undefined;
  const { dnsNames = [] } = lookup(snapshot).certificates.get(name)?.spec ?? {};
  // A Certificate with no names is a CA, which signs the serving certificate.
  const fits = dnsNames.length === 0 || dnsNames.some((dnsName) => covers(dnsName, host));
  return fits ? undefined : name;
}
