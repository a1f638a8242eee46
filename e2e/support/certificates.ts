import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import forge from 'node-forge';

/** In PEM, under the names that `node:tls` uses. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface CertificateOptions {
  readonly commonName?: string;
  /** Subject alternative names: host names and IP addresses. */
  readonly hosts?: readonly string[];
  /** Negative for one that has expired. */
  readonly daysLeft?: number;
}

export interface Authority extends KeyPair {
  /** The certificate as a `caBundle` field holds it. */
  readonly caBundle: string;
  issue(options: CertificateOptions): KeyPair;
}

const DAY_MS = 86_400_000;
const SAN_DNS = 2;
const SAN_IP = 7;
const { pki } = forge;

export function newPrivateKey(): string {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
}

/** Without an issuer, the result is self-signed. */
function sign(options: CertificateOptions, issuer?: KeyPair, isAuthority = !issuer): KeyPair {
  const { commonName = 'test', hosts = [], daysLeft = 365 } = options;
  const key = newPrivateKey();
  const { n, e } = pki.privateKeyFromPem(key);
  const subject = [{ name: 'commonName', value: commonName }];
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: SAN_IP, ip: host } : { type: SAN_DNS, value: host },
  );

  const certificate = pki.createCertificate();
  certificate.publicKey = pki.setRsaPublicKey(n, e);
  certificate.serialNumber = `01${randomBytes(8).toString('hex')}`;
  certificate.validity.notBefore = new Date(Date.now() + (Math.min(daysLeft, 0) - 365) * DAY_MS);
  certificate.validity.notAfter = new Date(Date.now() + daysLeft * DAY_MS);
  certificate.setSubject(subject);
  certificate.setIssuer(issuer ? pki.certificateFromPem(issuer.cert).subject.attributes : subject);
  certificate.setExtensions([
    { name: 'basicConstraints', cA: isAuthority },
    ...(altNames.length > 0 ? [{ name: 'subjectAltName', altNames }] : []),
  ]);
  certificate.sign(pki.privateKeyFromPem(issuer?.key ?? key), forge.md.sha256.create());
  return { cert: pki.certificateToPem(certificate), key };
}

/** With an issuer, it is an intermediate authority. */
export function createAuthority(options: CertificateOptions = {}, issuer?: KeyPair): Authority {
  const commonName = `test-ca-${randomBytes(4).toString('hex')}`;
  const pair = sign({ commonName, ...options }, issuer, true);
  return { ...pair, caBundle: btoa(pair.cert), issue: (leaf) => sign(leaf, pair) };
}
