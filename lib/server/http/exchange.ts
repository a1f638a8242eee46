import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ErrorCode } from '@/lib/base/errors';

/** One request and its response. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Normalised, with the host that the client asked for. */
  readonly url: URL;
  /** Marks the scripts and styles that this response's Content-Security-Policy lets run. */
  readonly nonce: string;
}

export interface HttpError {
  readonly status: number;
  readonly code: ErrorCode | 'method-not-allowed' | 'internal';
  readonly message: string;
}

export function isRead({ method }: IncomingMessage): boolean {
  return method === 'GET' || method === 'HEAD';
}

export function errorBody({ code, message }: HttpError): string {
  return JSON.stringify({ error: { code, message } });
}

export function sendError(response: ServerResponse, error: HttpError): void {
  response.writeHead(error.status, {
    'content-type': 'application/json',
    'cache-control': 'no-store',
  });
  response.end(errorBody(error));
}

export function refuseMethod({ request, response }: Exchange, allowed: readonly string[]): void {
  const allow = allowed.join(', ');
  response.setHeader('allow', allow);
  sendError(response, {
    status: 405,
    code: 'method-not-allowed',
    message: `This path takes ${allow}, not ${request.method}.`,
  });
}

export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location, 'cache-control': 'no-store' }).end();
}
