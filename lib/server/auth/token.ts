import { createHash, timingSafeEqual } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { sendError, type Exchange } from '@/lib/server/http/exchange';
import { sendPage } from './send-page';
import { tokenPage } from './sign-in-pages';
import { AUTH_PATHS, returnAddress } from './paths';
import type { AuthRoutes, SignInContext } from './sign-in';

const MAX_FORM_BYTES = 16 * 1024;

/** Compares digests, so that the time taken gives away neither the content nor the length. */
function isToken(offered: string, token: string): boolean {
  const digest = (value: string): Buffer => createHash('sha256').update(value).digest();
  return timingSafeEqual(digest(offered), digest(token));
}

export function hasBearerToken({ request }: Exchange, token: string): boolean {
  const offered = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  return offered !== undefined && isToken(offered, token);
}

export function tokenRoutes(token: string, { log, welcome }: SignInContext): AuthRoutes {
  function showForm(exchange: Exchange): void {
    sendPage(exchange, tokenPage(returnAddress(exchange.url), { wasWrong: false }));
  }

  async function submit(exchange: Exchange): Promise<void> {
    const { request, response, url } = exchange;
    if (Number(request.headers['content-length'] ?? Infinity) > MAX_FORM_BYTES) {
      const message = 'The sign-in form needs a Content-Length of at most 16 KB.';
      return sendError(response, { status: 413, code: 'too-large', message });
    }

    const offered = new URLSearchParams(await text(request)).get('token') ?? '';
    if (isToken(offered.trim(), token)) return welcome(exchange, 'token', returnAddress(url));
    log.warn({ reason: 'wrong token' }, 'sign-in refused');
    sendPage(exchange, tokenPage(returnAddress(url), { wasWrong: true }));
  }

  return { [AUTH_PATHS.signIn]: { GET: showForm, POST: submit } };
}
