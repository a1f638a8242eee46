import { once } from 'node:events';
import {
  createServer as createPlainServer,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { Agent, createServer, request as httpsRequest } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { KeyPair } from './certificates';
import type { ControlPlane } from './control-plane';

export interface ProxiedRequest {
  readonly path: string;
  readonly query: URLSearchParams;
  readonly isWatch: boolean;
  readonly at: number;
}

/** What to do in place of forwarding a request. `cut` breaks off halfway through the first chunk. */
export type Disruption =
  | 'hang'
  | 'cut'
  | { readonly status: number; readonly headers?: Record<string, string>; readonly body?: object };

export interface FaultProxy {
  readonly server: string;
  /** The administrator's, by way of this proxy. */
  readonly kubeconfig: string;
  readonly requests: readonly ProxiedRequest[];
  /** Decides for each new request. With no argument, everything is forwarded again. */
  setFault(decide?: (request: ProxiedRequest) => Disruption | undefined): void;
  /** Responses under way stop, with their connections left open. */
  silence(matches?: (request: ProxiedRequest) => boolean): void;
  cutConnections(): void;
  openConnections(): Promise<number>;
  stop(): Promise<void>;
}

export interface FaultProxyOptions {
  /** Serves the API under this path, as Rancher does. */
  readonly prefix?: string;
  /** Plain HTTP with credentials of its own, like `kubectl proxy`. */
  readonly plain?: boolean;
  /** Its certificate, if not the API server's own. */
  readonly serving?: KeyPair;
}

/** Stands on loopback between a client and a control plane, and goes wrong on demand. It has no HTTP/2. */
export async function startFaultProxy(
  plane: ControlPlane,
  { prefix = '', plain = false, serving = plane.serving }: FaultProxyOptions = {},
): Promise<FaultProxy> {
  const agent = new Agent({ ca: plane.authority.cert, keepAlive: true });
  const requests: ProxiedRequest[] = [];
  const silenced = new WeakSet<ProxiedRequest>();
  let decide: Parameters<FaultProxy['setFault']>[0];

  function relay(seen: ProxiedRequest, answer: IncomingMessage, response: ServerResponse): void {
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    async function* unlessSilenced(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) if (!silenced.has(seen)) yield chunk;
      if (silenced.has(seen)) await once(response, 'close');
    }
    pipeline(answer, unlessSilenced, response, () => {});
  }

  function cut(answer: IncomingMessage, response: ServerResponse): void {
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    answer.once('data', (chunk: Buffer) => {
      response.write(chunk.subarray(0, chunk.length >> 1), () => response.destroy());
    });
  }

  function handle(request: IncomingMessage, response: ServerResponse): void {
    if (!request.url?.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const url = new URL(plane.server + request.url.slice(prefix.length));
    const { pathname: path, searchParams: query } = url;
    const seen = { path, query, isWatch: query.has('watch'), at: Date.now() };
    requests.push(seen);

    const fault = decide?.(seen);
    if (fault === 'hang') return;
    if (typeof fault === 'object') {
      return void response.writeHead(fault.status, fault.headers).end(JSON.stringify(fault.body));
    }
    const headers = {
      ...request.headers,
      host: url.host,
      ...(plain && { authorization: `Bearer ${plane.token}` }),
    };
    const upstream = httpsRequest(url, { method: request.method, headers, agent }, (answer) =>
      fault === 'cut' ? cut(answer, response) : relay(seen, answer, response),
    );
    upstream.on('error', () => response.destroy());
    response.on('close', () => upstream.destroy());
    request.pipe(upstream);
  }

  const listener = plain ? createPlainServer(handle) : createServer(serving, handle);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as AddressInfo;
  const server = `${plain ? 'http' : 'https'}://127.0.0.1:${port}${prefix}`;

  return {
    server,
    requests,
    kubeconfig: plane.writeKubeconfig(plain ? {} : { token: plane.token }, { server }),
    setFault(next) {
      decide = next;
    },
    silence(matches = () => true) {
      for (const request of requests.filter(matches)) silenced.add(request);
    },
    cutConnections: () => listener.closeAllConnections(),
    openConnections: () =>
      new Promise((resolve) => listener.getConnections((_, amount) => resolve(amount))),
    async stop() {
      listener.close().closeAllConnections();
      agent.destroy();
      await once(listener, 'close');
    },
  };
}
