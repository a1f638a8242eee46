import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import type { KeyPair } from './certificates';

export type TunnelScheme = 'http' | 'https' | 'socks5';

export interface TunnelOptions {
  /** `user:password`, which clients must then give. */
  readonly login?: string;
  /** For `https`. */
  readonly serving?: KeyPair;
}

export interface Tunnel {
  /** With no login in it. */
  readonly url: string;
  /** The `host:port` of each connection so far, as the client wrote it. */
  readonly targets: readonly string[];
  openConnections(): number;
  /** Open connections carry nothing more, as when a NAT forgets them. New ones work. */
  silence(): void;
  cutConnections(): void;
  stop(): void;
}

type Relay = (client: Duplex, target: string) => void;

function httpProxy({ login, serving }: TunnelOptions, relay: Relay, targets: string[]): Server {
  const expected = login && `Basic ${btoa(login)}`;
  return (serving ? createHttpsServer(serving) : createHttpServer())
    .on('connect', ({ url = '', headers }, client) => {
      if (headers['proxy-authorization'] !== expected) {
        return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      }
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      relay(client, url);
    })
    .on('request', ({ url = '', headers }, response) => {
      if (headers['proxy-authorization'] !== expected) return void response.writeHead(407).end();
      const { host, port, pathname, search } = new URL(url);
      targets.push(host);
      httpRequest({ host: '127.0.0.1', port, path: pathname + search, headers }, (answer) =>
        pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {}),
      )
        .on('error', () => response.destroy())
        .end();
    });
}

/** RFC 1928 and RFC 1929. On loopback, each message arrives whole. */
async function greetSocks(client: Socket, login?: string): Promise<string> {
  const next = async (): Promise<Buffer> => (await once(client, 'data'))[0];
  await next();
  client.write(Buffer.of(5, login ? 2 : 0));
  if (login) {
    const message = await next();
    const userEnd = 2 + message.readUInt8(1);
    const given = `${message.subarray(2, userEnd)}:${message.subarray(userEnd + 1)}`;
    client.write(Buffer.of(1, given === login ? 0 : 1));
    if (given !== login) throw new Error('Wrong login');
  }
  const request = await next();
  client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  const isName = request[3] === 3;
  const host = isName ? request.subarray(5, -2).toString() : request.subarray(4, 8).join('.');
  return `${host}:${request.readUInt16BE(request.length - 2)}`;
}

/** A forward proxy on loopback, for which every host is 127.0.0.1. */
export async function startTunnel(
  scheme: TunnelScheme,
  options: TunnelOptions = {},
): Promise<Tunnel> {
  const targets: string[] = [];
  const open = new Map<Duplex, Socket>();

  const relay: Relay = (client, target) => {
    const server = connect(Number(target.split(':').at(-1)), '127.0.0.1').setNoDelay();
    targets.push(target);
    open.set(client, server);
    client.pipe(server).pipe(client);
    for (const side of [client, server]) {
      const close = (): void => {
        open.delete(client);
        client.end();
        server.destroy();
      };
      side.on('error', close).on('end', close).on('close', close);
    }
  };

  const listener =
    scheme === 'socks5'
      ? createServer((client) =>
          greetSocks(client, options.login).then(
            (target) => relay(client, target),
            () => client.end(),
          ),
        )
      : httpProxy(options, relay, targets);
  listener.on('connection', (client) => client.on('error', () => {}));
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  function cutConnections(): void {
    for (const client of open.keys()) client.destroy();
  }

  return {
    url: `${scheme}://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    targets,
    openConnections: () => open.size,
    silence() {
      for (const [client, server] of open) {
        client.unpipe().resume();
        server.unpipe().resume();
      }
    },
    cutConnections,
    stop() {
      listener.close();
      cutConnections();
    },
  };
}
