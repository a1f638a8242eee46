/** The faults of a backend that show in the cluster's objects, named after their checks. */
export type FaultCause =
  | 'service-missing'
  | 'service-port-mismatch'
  | 'service-without-endpoints'
  | 'ca-bundle-unusable'
  | 'ca-bundle-expiry'
  | 'certificate-name-mismatch';

/** What brings a backend back from each fault. */
export const RESTORE: Readonly<Record<FaultCause, string>> = {
  'service-missing': 'Create the Service again, or correct its name and namespace in clientConfig.',
  'service-port-mismatch':
    'Make the port in clientConfig one of the ports of the Service, not the port of the container.',
  'service-without-endpoints':
    "Get the backend's pods running and ready, and see that the Service's selector matches them.",
  'ca-bundle-unusable':
    'Put the CA that signed the serving certificate into caBundle, or repair the injector that should.',
  'certificate-name-mismatch': 'Add SERVICE.NAMESPACE.svc to the dnsNames of the Certificate.',
  'ca-bundle-expiry':
    'Issue a new CA and serving certificate, restart the backend, and put the new CA into caBundle.',
};
