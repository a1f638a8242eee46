import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Logger } from 'pino';
import { count } from '@/lib/base/words';
import { sendError, type Exchange } from '@/lib/server/http/exchange';
import { GuessLimiter, type Caller } from './guess-limiter';
import { AUTH_PATHS, returnAddress } from './paths';
import { sendPage } from './send-page';
import { tokenPage } from './sign-in-pages';
import type { AuthRoutes, SignInContext } from './sign-in';

const MAX_FORM_BYTES = 16 * 1024;

type TokenVerdict =
  | { readonly result: 'right' | 'wrong' }
  | { readonly result: 'wait'; readonly seconds: number; readonly message: string };

export type TokenCheck = (exchange: Exchange, offered: string) => TokenVerdict;

/** Digests are compared, so that the time taken gives away neither the content nor the length. */
function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

function callerOf({ request: { socket, headers } }: Exchange): Caller {
  // The nearest proxy writes the last entry. Its client may have written the others.
  const last = `${headers['x-forwarded-for']}`.split(',').at(-1) ?? '';
  // Azure's gateways add the port, which differs with each connection.
  const address = last.trim().replace(/^([\d.]+):\d+$|^\[(.+)\]:\d+$/, '$1$2');
  const isAddress = isIP(address) !== 0 && !address.includes('%');
  return { peer: socket.remoteAddress ?? '', forwardedFor: isAddress ? address : '' };
}

/** The one check behind both the form and the Bearer header, so that they share an allowance. */
export function tokenCheck(token: string | undefined, log: Logger): TokenCheck {
  if (token === undefined) return () => ({ result: 'wrong' });
  const expected = digestOf(token);
  const guesses = new GuessLimiter();

  return (exchange, offered) => {
    const caller = callerOf(exchange);
    const now = performance.now();
    // Even the right token has to wait, or the answer would still tell a guesser which it is.
    const seconds = guesses.secondsToWait(caller, now);
    if (seconds > 0) {
      const message = `Too many wrong tokens were tried. Try again in ${count(seconds, 'second')}.`;
      return { result: 'wait', seconds, message };
    }

    const digest = digestOf(offered);
    if (timingSafeEqual(digest, expected)) {
      guesses.recordRight(caller);
      return { result: 'right' };
    }
    guesses.recordWrong(caller, digest.toString('base64'));
    if (guesses.secondsToWait(caller, now) > 0) log.warn(caller, 'too many wrong tokens');
    return { result: 'wrong' };
  };
}

export function bearerToken({ request }: Exchange): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function tokenRoutes(check: TokenCheck, { log, startSession }: SignInContext): AuthRoutes {
  function showForm(exchange: Exchange): void {
    sendPage(exchange, tokenPage(returnAddress(exchange.url)));
  }

  async function submit(exchange: Exchange): Promise<void> {
    const { request, response, url } = exchange;
    if (Number(request.headers['content-length'] ?? Infinity) > MAX_FORM_BYTES) {
      const message = 'The sign-in form needs a Content-Length of at most 16 KB.';
      return sendError(response, 'too-large', message);
    }

    const offered = new URLSearchParams(await text(request)).get('token') ?? '';
    const returnTo = returnAddress(url);
    const verdict = check(exchange, offered.trim());
    if (verdict.result === 'right') return startSession(exchange, 'token', returnTo);
    if (verdict.result === 'wait') {
      response.setHeader('retry-after', verdict.seconds);
      return sendPage(exchange, tokenPage(returnTo, { status: 429, message: verdict.message }));
    }
    log.warn({ reason: 'wrong token' }, 'sign-in refused');
    const message = 'That is not the token. Check it and try again.';
    sendPage(exchange, tokenPage(returnTo, { status: 401, message }));
  }

  return { [AUTH_PATHS.signIn]: { GET: showForm, POST: submit } };
}
