import type { Logger } from 'pino';
import { own } from '@/lib/base/collections';
import { isRead, redirect, refuseMethod, sendError } from '@/lib/server/http/exchange';
import type { Exchange } from '@/lib/server/http/exchange';
import { METRICS_PATH, type Site } from '@/lib/server/http/site';
import { isApiPath } from '@/lib/server/http/routes';
import { sealedCookie, type SealedCookie } from './cookies';
import { sendPage } from './send-page';
import { SIGN_OUT_PAGE, SIGNED_OUT_PAGE } from './sign-in-pages';
import { AUTH_PATHS, signInPath, VIEWER_HEADER } from './paths';
import type { Auth, OidcAuth, TokenAuth } from './settings';
import type { AuthRoutes, SignInContext } from './sign-in';
import { bearerToken, tokenCheck, tokenRoutes, type TokenCheck } from './token';

/** Whether a request may go on to the dashboard. If not, the gate has answered it. */
export type Gate = (exchange: Exchange) => Promise<boolean>;

type SessionCookie = SealedCookie<{ readonly viewer: string }>;

export async function createGate(auth: Auth | undefined, site: Site, log: Logger): Promise<Gate> {
  if (auth?.mode === 'none') {
    log.warn(
      '--auth none: anyone who can reach this port sees everything. Put a proxy that authenticates in front of it.',
    );
  }
  if (!auth || auth.mode === 'none') return admitAnyone;

  const secure = site.publicUrl?.protocol === 'https:';
  const sessions = sessionCookie(auth, secure);
  const context: SignInContext = {
    log,
    secure,
    async startSession(exchange, viewer, returnTo) {
      await sessions.write(exchange, { viewer });
      log.info({ viewer }, 'signed in');
      redirect(exchange.response, returnTo);
    },
  };
  const checkToken = tokenCheck(auth.token, log);
  const routes = { ...(await signInRoutes(auth, checkToken, context)), ...signOutRoutes(sessions) };

  return async (exchange) => {
    const { request, response, url } = exchange;
    delete request.headers[VIEWER_HEADER];

    const handlers = own(routes, url.pathname);
    if (handlers) {
      const handle = own(handlers, isRead(request) ? 'GET' : (request.method ?? ''));
      if (handle) await handle(exchange);
      else refuseMethod(exchange, Object.keys(handlers));
      return false;
    }

    // The session comes first, so that the rate limit on wrong tokens never blocks a signed-in user.
    const session = await sessions.read(exchange);
    if (!session) return admitBearer(exchange, checkToken);
    request.headers[VIEWER_HEADER] = encodeURIComponent(session.viewer);
    // An event stream would otherwise outlive the session that opened it.
    const expiry = setTimeout(() => response.destroy(), session.expiresAt - Date.now());
    response.once('close', () => clearTimeout(expiry));
    return true;
  };
}

async function admitAnyone({ request }: Exchange): Promise<boolean> {
  delete request.headers[VIEWER_HEADER];
  return true;
}

function admitBearer(exchange: Exchange, checkToken: TokenCheck): boolean {
  const offered = bearerToken(exchange);
  const verdict = offered === undefined ? undefined : checkToken(exchange, offered);
  if (verdict?.result === 'right') return true;
  if (verdict?.result === 'wait') {
    exchange.response.setHeader('retry-after', verdict.seconds);
    sendError(exchange.response, 'too-many-requests', verdict.message);
  } else {
    requireSignIn(exchange);
  }
  return false;
}

function sessionCookie(auth: TokenAuth | OidcAuth, secure: boolean): SessionCookie {
  return sealedCookie({
    name: 'hookscope-session',
    path: '/',
    seconds: Math.ceil(auth.sessionHours * 3600),
    secure,
    // A new token or a new allow-list signs everyone out, so that taking access away works at once.
    keyedBy: auth.mode === 'token' ? [auth.token] : [auth.sessionKey, auth.issuer, auth.allow],
  });
}

async function signInRoutes(
  auth: TokenAuth | OidcAuth,
  checkToken: TokenCheck,
  context: SignInContext,
): Promise<AuthRoutes> {
  if (auth.mode === 'token') return tokenRoutes(checkToken, context);
  const { oidcRoutes } = await import('./oidc');
  return oidcRoutes(auth, context);
}

function signOutRoutes(sessions: SessionCookie): AuthRoutes {
  return {
    [AUTH_PATHS.signOut]: {
      GET: (exchange) => sendPage(exchange, SIGN_OUT_PAGE),
      POST(exchange) {
        sessions.clear(exchange);
        // This reaches tabs that have left for another site, and so cannot be told.
        exchange.response.setHeader('clear-site-data', '"storage"');
        redirect(exchange.response, AUTH_PATHS.signedOut);
      },
    },
    [AUTH_PATHS.signedOut]: { GET: (exchange) => sendPage(exchange, SIGNED_OUT_PAGE) },
  };
}

function requireSignIn(exchange: Exchange): void {
  const { response, url } = exchange;
  if (isPageVisit(exchange)) return redirect(response, signInPath(url.pathname + url.search));
  response.setHeader('www-authenticate', 'Bearer realm="Hookscope"');
  const message = 'Sign in, or send the token in an "Authorization: Bearer" header.';
  sendError(response, 'unauthorized', message);
}

/** A background fetch cannot follow a redirect to sign-in. On a 401, Next.js reloads the page. */
function isPageVisit({ request, url: { pathname } }: Exchange): boolean {
  const { rsc, 'sec-fetch-dest': destination = 'document' } = request.headers;
  const isPage = !isApiPath(pathname) && pathname !== METRICS_PATH;
  return isPage && isRead(request) && destination === 'document' && rsc === undefined;
}
