import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import {
  SERVICE_NAME_LABEL,
  type ClientConfig,
  type Operation,
} from '@/lib/model/snapshot/objects';
import { createAuthority, type Authority, type KeyPair } from './certificates';
import type { ControlPlane } from './control-plane';
import { freePort } from './processes';

interface GroupVersion {
  readonly group: string;
  readonly version: string;
}

/** The `request` of an AdmissionReview or a ConversionReview, and the path that it was sent to. */
export interface Review {
  readonly path: string;
  readonly uid: string;
  readonly operation?: Operation;
  readonly name?: string;
  readonly namespace?: string;
  readonly resource?: GroupVersion & { readonly resource: string };
  readonly requestResource?: GroupVersion & { readonly resource: string };
  readonly subResource?: string;
  readonly dryRun?: boolean;
  readonly object?: Record<string, unknown>;
  readonly oldObject?: Record<string, unknown>;
  readonly desiredAPIVersion?: string;
  readonly objects?: readonly object[];
}

/** Gives the review's `response`, such as `{ allowed: false }`. The uid is added. */
export type Handler = (review: Review) => object | Promise<object>;

export type CertificateKind = 'valid' | 'expired' | 'wrong-name' | 'no-san' | 'other-ca';

export interface BackendOptions {
  readonly handler?: Handler;
  readonly certificate?: CertificateKind;
  readonly authority?: Authority;
}

export interface Backend {
  readonly caBundle: string;
  /** Every review so far. Empty it with `reviews.length = 0`. */
  readonly reviews: Review[];
  /** Give each webhook a path of its own to tell their reviews apart. */
  clientConfig(path?: string): ClientConfig;
  /** With no handler, it goes back to allowing and converting everything. */
  setHandler(handler?: Handler): void;
  useCertificate(kind: CertificateKind): void;
  start(): Promise<void>;
  stop(): Promise<void>;
}

export interface ServiceBackend extends Backend {
  readonly service: { readonly namespace: string; readonly name: string; readonly port: number };
  /** Changes the EndpointSlice only. The API server dials the ClusterIP, whatever it lists. */
  setEndpoint(state: 'ready' | 'not-ready' | 'none'): Promise<void>;
}

// A slice may not hold a loopback address. This one is reserved for documentation.
const UNDIALLED_ADDRESS = '192.0.2.10';

const acceptAll: Handler = ({ objects, desiredAPIVersion: apiVersion }) =>
  objects
    ? {
        result: { status: 'Success' },
        convertedObjects: objects.map((object) => ({ ...object, apiVersion })),
      }
    : { allowed: true };

function certificateFor(kind: CertificateKind, host: string, authority: Authority): KeyPair {
  switch (kind) {
    case 'valid':
      return authority.issue({ hosts: [host] });
    case 'expired':
      return authority.issue({ hosts: [host], daysLeft: -1 });
    case 'wrong-name':
      return authority.issue({ hosts: ['other.example.com'] });
    case 'no-san':
      return authority.issue({ commonName: host });
    case 'other-ca':
      return createAuthority().issue({ hosts: [host] });
  }
}

async function listen(
  { address, port, host }: { address: string; port: number; host: string },
  { handler = acceptAll, certificate = 'valid', authority = createAuthority() }: BackendOptions,
): Promise<Omit<Backend, 'clientConfig'>> {
  const reviews: Review[] = [];
  const server = createServer(certificateFor(certificate, host, authority), (request, response) => {
    async function answer(): Promise<void> {
      const { request: sent, ...type } = (await json(request)) as { request: Review };
      const review = { ...sent, path: request.url?.split('?')[0] ?? '/' };
      reviews.push(review);
      const body = { ...type, response: { uid: review.uid, ...(await handler(review)) } };
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    }
    answer().catch((error: unknown) => response.writeHead(500).end(String(error)));
  });

  // Closing an idle connection just as the API server reuses it would lose a call.
  server.keepAliveTimeout = 0;

  async function start(): Promise<void> {
    if (!server.listening) await once(server.listen(port, address), 'listening');
  }

  await start();
  return {
    caBundle: authority.caBundle,
    reviews,
    start,
    setHandler(next = acceptAll) {
      handler = next;
    },
    useCertificate(kind) {
      server.setSecureContext(certificateFor(kind, host, authority));
      server.closeAllConnections();
    },
    async stop() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** A TLS webhook backend on loopback, which webhooks name by `url`. */
export async function startBackend(options: BackendOptions = {}): Promise<Backend> {
  const address = '127.0.0.1';
  const port = await freePort();
  const backend = await listen({ address, port, host: address }, options);
  return {
    ...backend,
    clientConfig: (path = '/') => ({
      url: `https://${address}:${port}${path}`,
      caBundle: backend.caBundle,
    }),
  };
}

/** The same behind a Service with one ready endpoint. Its namespace is created if need be. */
export async function startServiceBackend(
  plane: ControlPlane,
  options: BackendOptions & { readonly namespace?: string; readonly name?: string } = {},
): Promise<ServiceBackend> {
  const { namespace = 'webhooks', name = 'backend' } = options;
  const port = await freePort();
  const service = { namespace, name, port };

  await plane.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  const created = await plane.request<{ spec: { clusterIP: string } }>(
    'POST',
    `/api/v1/namespaces/${namespace}/services`,
    { metadata: { name }, spec: { selector: { app: name }, ports: [{ name: 'https', port }] } },
  );
  if (created.status !== 201) throw new Error(`No Service: ${JSON.stringify(created.body)}`);

  const setEndpoint: ServiceBackend['setEndpoint'] = (state) =>
    plane.apply({
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { namespace, name, labels: { [SERVICE_NAME_LABEL]: name } },
      addressType: 'IPv4',
      ports: [{ name: 'https', port }],
      endpoints:
        state === 'none'
          ? []
          : [{ addresses: [UNDIALLED_ADDRESS], conditions: { ready: state === 'ready' } }],
    });

  await setEndpoint('ready');
  const address = created.body.spec.clusterIP;
  const backend = await listen({ address, port, host: `${name}.${namespace}.svc` }, options);
  return {
    ...backend,
    service,
    setEndpoint,
    clientConfig: (path = '/') => ({ service: { ...service, path }, caBundle: backend.caBundle }),
  };
}
