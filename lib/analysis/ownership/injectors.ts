import type { Configuration } from '@/lib/model/snapshot/snapshot';
import { CA_BUNDLE_FIELD, isApplier, writersOf } from './field-managers';

const INJECTOR_ANNOTATIONS = {
  'cert-manager.io/inject-ca-from': 'cert-manager',
  'cert-manager.io/inject-ca-from-secret': 'cert-manager',
  'cert-manager.io/inject-apiserver-ca': 'cert-manager',
  'service.beta.openshift.io/inject-cabundle': 'the OpenShift service CA',
};

/** The injector that the configuration asks for by annotation. */
export function requestedInjector({ object }: Configuration): string | undefined {
  const { annotations = {} } = object.metadata;
  return Object.entries(INJECTOR_ANNOTATIONS).find(
    ([key]) => annotations[key] && annotations[key] !== 'false',
  )?.[1];
}

/** Whatever keeps the caBundle up to date: a requested injector, or a controller seen writing it. */
export function injectorOf(configuration: Configuration): string | undefined {
  const writers = writersOf(configuration, { field: CA_BUNDLE_FIELD });
  return requestedInjector(configuration) ?? writers.find((manager) => !isApplier(manager))?.name;
}
