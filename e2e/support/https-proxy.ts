import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { KeyPair } from './certificates';

export interface HttpsProxy {
  readonly url: string;
  stop(): Promise<void>;
}

/** Ends TLS in front of a loopback port, and adds the headers that an Ingress would. */
export async function startHttpsProxy(tls: KeyPair, port: number): Promise<HttpsProxy> {
  const server = createServer(tls, (request, response) => {
    const { method, url: path, socket } = request;
    const chain = [request.headers['x-forwarded-for'], socket.remoteAddress].filter(Boolean);
    const headers = {
      ...request.headers,
      'x-forwarded-for': chain.join(', '),
      'x-forwarded-proto': 'https',
    };
    const target = { host: '127.0.0.1', port, method, path, headers, agent: false };
    const upstream = forward(target, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    request.pipe(upstream.on('error', () => response.destroy()));
    response.once('close', () => upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
