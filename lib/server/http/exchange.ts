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

export type HttpErrorCode = ErrorCode | 'method-not-allowed' | 'internal';

export const STATUS: Record<HttpErrorCode, number> = {
  'bad-input': 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  'unknown-cluster': 404,
  'method-not-allowed': 405,
  'too-large': 413,
  'too-many-requests': 429,
  internal: 500,
  unavailable: 503,
};

export const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

export function isRead({ method }: IncomingMessage): boolean {
  return method === 'GET' || method === 'HEAD';
}

export function errorBody(code: HttpErrorCode, message: string): string {
  return JSON.stringify({ error: { code, message } });
}

export function sendError(response: ServerResponse, code: HttpErrorCode, message: string): void {
  response.writeHead(STATUS[code], JSON_HEADERS).end(errorBody(code, message));
}

export function refuseMethod({ request, response }: Exchange, allowed: readonly string[]): void {
  const allow = allowed.join(', ');
  response.setHeader('allow', allow);
  sendError(response, 'method-not-allowed', `This path takes ${allow}, not ${request.method}.`);
}

export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location, 'cache-control': 'no-store' }).end();
}
