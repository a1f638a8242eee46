import { once } from 'node:events';
import { createServer, STATUS_CODES, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { messageOf, UserError } from '@/lib/base/errors';
import { errorBody } from './exchange';

/** Room for a 64 KB link, which grows when it is escaped again as the return address of sign-in. */
const MAX_HEADER_BYTES = 128 * 1024;
/** Longer than proxies keep an idle connection, so that they never reuse one that is closing. */
const KEEP_ALIVE_MS = 75_000;

const TOO_LONG = 'The link is too long: the limit is 64 KB. Paste the text into the page instead.';

export async function listen(host: string, port: number): Promise<Server> {
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: KEEP_ALIVE_MS });
  server.on('clientError', refuseUnparsed);
  try {
    await once(server.listen(port, host), 'listening');
    return server;
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new UserError(
      isTaken
        ? `Port ${port} is already in use on ${host}. Choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    );
  }
}

function refuseUnparsed(error: NodeJS.ErrnoException, socket: Duplex): void {
  if (!socket.writable) return void socket.destroy();
  const [status, body] =
    error.code === 'HPE_HEADER_OVERFLOW'
      ? [431, errorBody('too-large', TOO_LONG)]
      : [400, errorBody('bad-input', 'The request is incomplete or is not HTTP.')];
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'content-type: application/json',
    `content-length: ${Buffer.byteLength(body)}`,
    'connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}
