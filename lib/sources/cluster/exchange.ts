import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';

/** A GET, in either version of HTTP. */
export interface Request {
  readonly path: string;
  readonly headers: OutgoingHttpHeaders;
  readonly signal: AbortSignal;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Reading it fails if it is cut off. */
  readonly body: AsyncIterable<Buffer>;
  /** For a body that has gone silent. Reading it fails, and its connection takes no more requests. */
  giveUp(reason: Error): void;
}

/** A request that has been sent. */
export interface Exchange<Outcome = Reply> {
  readonly outcome: Promise<Outcome>;
  giveUp(reason: Error): void;
}
