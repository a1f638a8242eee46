import { randomBytes } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { messageOf } from '@/lib/base/errors';
import type { Gate } from '@/lib/server/auth/gate';
import { html, sendPage, type Page } from '@/lib/server/auth/send-page';
import type { Dashboard } from './dashboard';
import { isRead, refuseMethod, sendError, type Exchange } from './exchange';
import { CSP_HEADER, securityHeaders } from './headers';
import { isApiPath, methodsAt } from './routes';
import { isCrossSite, isOwnHost, PROBE_PATHS, type Site } from './site';

interface FilterOptions {
  readonly site: Site;
  readonly gate: Gate;
  readonly dashboard: Promise<Dashboard>;
  readonly log: Logger;
}

const MALFORMED = 'The request needs a valid Host header and a path that starts with a slash.';
const FOREIGN_HOST = 'Hookscope does not answer to this Host. To use this name, set --public-url.';
const CROSS_SITE = 'Requests from other sites are refused.';
const NO_SUCH_ROUTE = 'There is no such API route. The report is at /api/v1/report.';
const BAD_ESCAPE = 'The path has a % that does not encode a character. It may have been cut short.';
const DAMAGED_LINK_PAGE: Page = {
  status: 400,
  title: 'This link is damaged',
  body: html`
    <p>${BAD_ESCAPE}</p>
    <a class="action" href="/">Open the matrix</a>
  `,
};
const CRASHED = 'Hookscope failed to answer. Its log has the cause.';

/** Every request passes through here before Next.js sees it, so a new route starts out closed. */
export function requestFilter(options: FilterOptions): RequestListener {
  return (request, response) => {
    filter(request, response, options).catch((error: unknown) => {
      options.log.error({ reason: messageOf(error) }, 'request failed');
      if (response.headersSent) response.destroy();
      else sendError(response, 'internal', CRASHED);
    });
  };
}

async function filter(
  request: IncomingMessage,
  response: ServerResponse,
  { site, gate, dashboard: loading, log }: FilterOptions,
): Promise<void> {
  const nonce = randomBytes(16).toString('base64');
  const headers = securityHeaders(nonce, site);
  response.setHeaders(headers);

  const url = urlOf(request);
  if (!url) return sendError(response, 'bad-input', MALFORMED);
  const exchange = { request, response, url, nonce };

  const dashboard = await loading;
  const isOpen = isRead(request) && isOpenPath(url.pathname, dashboard);
  if (!isOpen) logWhenAnswered(exchange, log);

  if (!isOwnHost(url, site)) return sendError(response, 'forbidden', FOREIGN_HOST);
  if (!isRead(request) && isCrossSite(request.headers, site)) {
    return sendError(response, 'forbidden', CROSS_SITE);
  }
  if (!isOpen && !(await gate(exchange))) return;

  // Next.js must route the same path that was checked, and it takes the nonce from the request.
  request.url = url.pathname + url.search;
  request.headers[CSP_HEADER] = headers.get(CSP_HEADER);
  await dispatch(exchange, dashboard);
}

function urlOf({ headers: { host = '' }, url: target = '' }: IncomingMessage): URL | undefined {
  const isWellFormed = /^[\w.:[\]-]+$/.test(host) && target.startsWith('/');
  const url = `http://${host}${target}`;
  return isWellFormed && URL.canParse(url) ? new URL(url) : undefined;
}

/** Paths that need no sign-in. Exact matches only: a prefix or an extension could also match a page. */
function isOpenPath(pathname: string, { routes }: Dashboard): boolean {
  return PROBE_PATHS.includes(pathname) || (routes?.assets.includes(pathname) ?? false);
}

function canDecode(pathname: string): boolean {
  try {
    decodeURIComponent(pathname);
    return true;
  } catch {
    return false;
  }
}

/**
 * Next.js would answer an unknown API path with a page, a wrong method with nothing, and a path
 * that it cannot decode with a bare 500.
 */
async function dispatch(exchange: Exchange, { routes, handle }: Dashboard): Promise<void> {
  const { request, response, url } = exchange;
  const methods = routes && methodsAt(url.pathname, routes.handlers);
  if (methods?.length === 0) return sendError(response, 'not-found', NO_SUCH_ROUTE);
  if (methods && !methods.includes(request.method ?? '')) return refuseMethod(exchange, methods);
  if (!canDecode(url.pathname)) {
    return isApiPath(url.pathname)
      ? sendError(response, 'bad-input', BAD_ESCAPE)
      : sendPage(exchange, DAMAGED_LINK_PAGE);
  }
  await handle(request, response);
}

function logWhenAnswered({ request, response, url }: Exchange, log: Logger): void {
  const started = performance.now();
  response.once('close', () => {
    const ms = Math.round(performance.now() - started);
    // The query is left out: it may hold a pasted error or a sign-in code.
    const path = url.pathname.slice(0, 512);
    log.info({ method: request.method, path, status: response.statusCode, ms }, 'request');
  });
}
