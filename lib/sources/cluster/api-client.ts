import { request as httpRequest, type Agent, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import type { Credentials, SignedOptions } from './credentials';
import { ReadFailure, refusalOf, type Status } from './failure';
import type { Timings } from './timings';

type Headers = Readonly<Record<string, string>>;

export interface ApiResponse {
  readonly isUnchanged: boolean;
  readonly etag?: string;
  readonly body: Buffer;
}

interface GetOptions {
  readonly headers?: Headers;
  /** Sees the start of the body while the rest is still on its way. */
  readonly onFirstChunk?: (chunk: Buffer) => void;
}

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/;

/** Each chunk is a trip to another thread, so large ones cost less. */
const GUNZIP = { chunkSize: 256 * 1024 };

/** Whatever stands before the API server may refuse in HTML, which is not worth quoting. */
function statusOf({ statusCode: code, headers }: IncomingMessage, body: Buffer): Status {
  const details = { retryAfterSeconds: Number(headers['retry-after']) || undefined };
  try {
    const { message } = JSON.parse(body.toString()) as Status;
    return { code, details, message: typeof message === 'string' ? message : undefined };
  } catch {
    return { code, details };
  }
}

/** The only code that talks to an API server, and all it can send is GET. */
export class ApiClient {
  readonly server: string;
  private readonly closing = new AbortController();
  private pool?: { readonly agent: Agent; readonly certificates: string };

  constructor(
    private readonly credentials: Credentials,
    private readonly timings: Timings,
    private readonly maxSockets = Infinity,
  ) {
    this.server = credentials.access.server;
  }

  async get(
    path: string,
    signal: AbortSignal,
    { headers, onFirstChunk }: GetOptions = {},
  ): Promise<ApiResponse> {
    const response = await this.open(path, signal, { ...this.encoding(), ...headers });
    return {
      isUnchanged: response.statusCode === 304,
      etag: response.headers.etag,
      body: await this.bodyOf(response, onFirstChunk),
    };
  }

  /** Resolves once the stream is open. Reading it fails if it has not ended within `limit`. */
  async stream(path: string, signal: AbortSignal, limit: number): Promise<AsyncIterable<string>> {
    return this.linesOf(await this.open(path, signal), limit);
  }

  /** Gives a long text piece by piece, over a new connection that a balancer may send anywhere. */
  async download(path: string, signal: AbortSignal): Promise<AsyncIterable<Buffer>> {
    const headers = { ...this.encoding(), accept: 'text/plain', connection: 'close' };
    return this.chunksOf(await this.open(path, signal, headers));
  }

  close(): void {
    this.closing.abort();
    this.pool?.agent.destroy();
  }

  /** On loopback, compressing takes longer than sending. */
  private encoding(): Headers {
    const isPlain =
      LOOPBACK.test(this.server) || this.credentials.access.cluster['disable-compression'];
    return { 'accept-encoding': isPlain ? 'identity' : 'gzip' };
  }

  private async open(
    path: string,
    signal: AbortSignal,
    headers?: Headers,
  ): Promise<IncomingMessage> {
    const giveUpAt = Date.now() + this.timings.response;
    for (let attempt = 1; ; attempt++) {
      const response = await this.send(path, signal, headers);
      if (response.statusCode === 200 || response.statusCode === 304) return response;

      const refusal = refusalOf(statusOf(response, await this.bodyOf(response)), this.server);
      if (refusal.kind === 'credentials' && attempt === 1) {
        this.credentials.refresh();
      } else if (refusal.retryAfterMs > 0 && Date.now() + refusal.retryAfterMs < giveUpAt) {
        await sleep(refusal.retryAfterMs, undefined, { signal });
      } else {
        throw refusal;
      }
    }
  }

  private async send(
    path: string,
    signal: AbortSignal,
    headers?: Headers,
  ): Promise<IncomingMessage> {
    const signed = await this.credentials.requestOptions(this.closing.signal);
    signal.throwIfAborted();
    const start = this.server.startsWith('https:') ? httpsRequest : httpRequest;
    const request = start(this.server + path, {
      ...signed,
      method: 'GET',
      agent: headers?.connection === 'close' ? signed.agent : this.agentFor(signed),
      headers: {
        accept: 'application/json',
        'user-agent': 'hookscope',
        ...signed.headers,
        ...headers,
      },
      signal,
    });
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(this.onSilence());
        request.destroy();
      }, this.timings.response).unref();
      request.on('response', resolve).on('error', reject).end();
      request.on('response', () => clearTimeout(timer)).on('close', () => clearTimeout(timer));
    });
  }

  /** An agent holds its certificates, so connections are reused until those change. */
  private agentFor({ agent, ca, cert }: SignedOptions): Agent {
    const certificates = [ca, cert].join();
    if (this.pool?.certificates !== certificates) {
      this.dropIdleConnections();
      Object.assign(agent, { keepAlive: true, maxSockets: this.maxSockets });
      this.pool = { agent, certificates };
    }
    return this.pool.agent;
  }

  private dropIdleConnections(): void {
    for (const socket of Object.values(this.pool?.agent.freeSockets ?? {}).flat()) {
      socket?.destroy();
    }
  }

  private onSilence(): ReadFailure {
    // Whatever silenced this connection has probably silenced those too.
    this.dropIdleConnections();
    return new ReadFailure('silent', `${this.server} did not answer in time.`);
  }

  private async bodyOf(
    response: IncomingMessage,
    onFirstChunk?: GetOptions['onFirstChunk'],
  ): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.chunksOf(response)) {
      if (chunks.length === 0) onFirstChunk?.(chunk);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  private async *chunksOf(response: IncomingMessage): AsyncGenerator<Buffer> {
    const isCompressed = response.headers['content-encoding'] === 'gzip';
    // A failure reaches the loop below, so the callback has nothing to do.
    const body = isCompressed ? pipeline(response, createGunzip(GUNZIP), () => {}) : response;
    const timer = setTimeout(() => response.destroy(this.onSilence()), this.timings.response);
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        timer.refresh();
        yield chunk;
      }
    } finally {
      clearTimeout(timer);
    }
  }

  private async *linesOf(response: IncomingMessage, limit: number): AsyncGenerator<string> {
    const timer = setTimeout(() => response.destroy(this.onSilence()), limit);
    let unfinished = '';
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        const lines = (chunk as string).split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        yield* lines;
      }
      if (unfinished) yield unfinished;
    } finally {
      clearTimeout(timer);
    }
  }
}
