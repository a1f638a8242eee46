import { INJECT_CA_FROM, INJECT_CA_FROM_SECRET } from '@/lib/model/inputs/kubernetes';
import type { Configuration } from '@/lib/model/snapshot/snapshot';
import { CA_BUNDLE_FIELD, isApplier, writersOf } from './field-managers';

interface Injection {
  readonly injector: string;
  /** False if it only copies a CA that something else must renew. */
  readonly rotates: boolean;
}

/** cainjector takes the first of its sources that is set, in this order. */
function injectionOf({ object }: Configuration): Injection | undefined {
  const { annotations = {} } = object.metadata;
  const injector = 'cert-manager';
  if (annotations[INJECT_CA_FROM_SECRET]) return { injector, rotates: false };
  if (annotations[INJECT_CA_FROM]) {
    return { injector, rotates: annotations[INJECT_CA_FROM].includes('/') };
  }
  if (annotations['cert-manager.io/inject-apiserver-ca'] === 'true') {
    return { injector, rotates: true };
  }
  const isOpenShifts =
    annotations['service.beta.openshift.io/inject-cabundle']?.toLowerCase() === 'true';
  return isOpenShifts ? { injector: 'the OpenShift service CA', rotates: true } : undefined;
}

/** The injector that the configuration asks for by annotation. */
export function requestedInjector(configuration: Configuration): string | undefined {
  return injectionOf(configuration)?.injector;
}

/** Whatever writes the caBundle after an apply: a requested injector, or a controller seen writing it. */
export function injectorOf(configuration: Configuration): string | undefined {
  const writers = writersOf(configuration, { field: CA_BUNDLE_FIELD });
  return requestedInjector(configuration) ?? writers.find((manager) => !isApplier(manager))?.name;
}

const ROTATING_MANAGER =
  /^(service-ca-operator|pilot-discovery|gatekeeper|kyverno|keda|kueue|vault-k8s|external-secrets|elastic-operator|olm)\b/;

/** These write under a name that proves nothing, such as `manager` or `webhook`. */
const ROTATING_PROJECT =
  /\.(knative|tekton|sigstore)\.dev$|^(gatekeeper|kueue|keda|cnpg|metallb|kyverno)-/;

/** Whether something that is known to renew its CA looks after the bundle. */
export function isRotated(configuration: Configuration): boolean {
  const injection = injectionOf(configuration);
  if (injection?.rotates || configuration.object.metadata.labels?.['olm.owner']) return true;
  return writersOf(configuration, { field: CA_BUNDLE_FIELD }).some(
    (manager) =>
      ROTATING_MANAGER.test(manager.name) ||
      (!injection && !isApplier(manager) && ROTATING_PROJECT.test(configuration.name)),
  );
}
