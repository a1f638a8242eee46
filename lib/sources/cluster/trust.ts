import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import tls, { type SecureContext } from 'node:tls';
import { unique } from '@/lib/base/collections';

/** In PEM. With no `ca`, the system's roots are trusted. */
export interface Certificates {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** Where Go, and so kubectl, finds the system's roots on Linux. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Most of these places do not exist on any one system. */
function ifReadable<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function readSystemRoots(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const folders = SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : FOLDERS;
  const files = [
    ...(SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES),
    ...folders.flatMap((folder) =>
      ifReadable(() => readdirSync(folder).map((name) => join(folder, name))),
    ),
    ...(NODE_EXTRA_CA_CERTS ? [NODE_EXTRA_CA_CERTS] : []),
  ];
  // The stores of macOS and Windows are not files. Node reads them from 22.15 on.
  const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };
  return unique([
    ...files.flatMap((file) =>
      ifReadable(() => readFileSync(file, 'utf8').match(CERTIFICATE) ?? []),
    ),
    ...(getCACertificates?.('system') ?? []),
    ...tls.rootCertificates,
  ]);
}

let systemRoots: string[] | undefined;
/** Parsing the roots is slow, so the clusters of a fleet share the result where they can. */
let systemContext: SecureContext | undefined;

function contextTrusting(ca: string[], { cert, key }: Certificates): SecureContext {
  // Go trusts every certificate in a bundle. OpenSSL by itself trusts only those that are roots.
  return tls.createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
}

export function contextWithSystemRoots(certificates: Certificates): SecureContext {
  const { ca, cert } = certificates;
  systemRoots ??= readSystemRoots();
  if (ca || cert) return contextTrusting(systemRoots.concat(ca ?? []), certificates);
  return (systemContext ??= contextTrusting(systemRoots, {}));
}

export function serverContext(certificates: Certificates): SecureContext {
  const { ca } = certificates;
  return ca ? contextTrusting([ca], certificates) : contextWithSystemRoots(certificates);
}
