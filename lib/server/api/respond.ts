import type { Logger } from 'pino';
import { isUserError } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import { errorBody, JSON_HEADERS, STATUS, type HttpErrorCode } from '@/lib/server/http/exchange';

export type Handler = (request: Request) => Promise<Response>;

const RETRY_SECONDS = '5';

/** Documents are cached per analysis, so caching by identity serialises each one only once. */
const serialise = memoize((document: object) => JSON.stringify(document));

function failure(code: HttpErrorCode, message: string): Response {
  const isTemporary = code === 'too-many-requests' || code === 'unavailable';
  const headers = { ...JSON_HEADERS, ...(isTemporary && { 'retry-after': RETRY_SECONDS }) };
  return new Response(errorBody(code, message), { status: STATUS[code], headers });
}

/** Turns what an action returns or throws into a response. */
export function respondWith(
  action: (request: Request) => object | Promise<object>,
  log: Logger,
): Handler {
  return async (request) => {
    try {
      const result = await action(request);
      if (result instanceof Response) return result;
      return new Response(serialise(result), { headers: JSON_HEADERS });
    } catch (error) {
      if (isUserError(error)) return failure(error.code, error.message);
      // Log only the stack frames: the message could quote the request's body.
      const frames =
        error instanceof Error
          ? error.stack?.split('\n').filter((line) => line.startsWith('    at '))
          : undefined;
      log.error({ path: new URL(request.url).pathname, frames }, 'request failed');
      return failure('internal', 'Hookscope failed on this request. Its log has the place.');
    }
  };
}
