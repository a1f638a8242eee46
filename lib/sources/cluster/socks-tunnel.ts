import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { SocksClient } from 'socks';
import { addressOf, type Address } from './proxy-choice';

/** As in Go, it is the proxy that looks up the server's name. */
export async function socksTunnel(socket: Socket, proxy: URL, target: Address): Promise<void> {
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    destination: target,
    proxy: {
      ...addressOf(proxy),
      type: proxy.protocol.startsWith('socks4') ? 4 : 5,
      userId: unescape(proxy.username),
      password: unescape(proxy.password),
    },
  });
}
