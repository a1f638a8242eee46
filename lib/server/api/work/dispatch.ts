// Small requests are answered on the serving thread, from its analysis. The rest go to the worker.
import type { Logger } from 'pino';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { isUserError } from '@/lib/base/errors';
import type { ParsedRequest, RawRequest } from '@/lib/server/api/body-route';
import { BODY_ROUTES, type BodyRouteName } from '@/lib/server/api/body-routes';
import { loadedAnalysis, queryOf } from '@/lib/server/api/requests';
import type { ClusterState } from '@/lib/server/cluster-state';
import { JSON_HEADERS } from '@/lib/server/http/exchange';
import { UPLOAD_LIMITS, type TextLimits } from '@/lib/sources/files/limits';
import { RequestSlots, type Slot } from './request-slots';
import { chunksOf, deliver, receive } from './transfer';
import { Worker } from './worker';

type Dispatcher = (name: BodyRouteName, cluster: ClusterState, request: Request) => Promise<object>;

const SMALL_BYTES = 32 * 1024;
const SMALL_SIZE = 10;
const SMALL_LIMITS: TextLimits = {
  ...UPLOAD_LIMITS,
  documents: SMALL_SIZE,
  aliasBytes: SMALL_BYTES,
};

/**
 * A small request can still be slow, as with costly matchConditions. Its route then uses the worker
 * for a while.
 */
const SLOW_MS = 500;
const OFFLOAD_FACTOR = 10;

async function parseIfSmall(
  name: BodyRouteName,
  raw: RawRequest,
): Promise<ParsedRequest | undefined> {
  try {
    const parsed = await BODY_ROUTES[name].parse(raw, SMALL_LIMITS);
    return parsed.size <= SMALL_SIZE ? parsed : undefined;
  } catch (error) {
    if (isUserError(error) && error.code === 'too-large') return undefined;
    throw error;
  }
}

export function createDispatcher(log: Logger, stopping: AbortSignal): Dispatcher {
  const slots = new RequestSlots();
  const worker = new Worker({ log });
  const offloadedUntil = new Map<BodyRouteName, number>();
  stopping.addEventListener('abort', () => worker.stop());

  async function answerIfSmall(
    name: BodyRouteName,
    raw: RawRequest,
    analysis: Analysis,
  ): Promise<object | undefined> {
    const started = performance.now();
    if (raw.bytes.length > SMALL_BYTES || started < (offloadedUntil.get(name) ?? 0)) {
      return undefined;
    }
    try {
      return await (await parseIfSmall(name, raw))?.answer(analysis);
    } finally {
      const spent = performance.now() - started;
      if (spent > SLOW_MS) offloadedUntil.set(name, started + spent * OFFLOAD_FACTOR);
    }
  }

  return async (name, cluster, request) => {
    const { maxBytes, needs } = BODY_ROUTES[name];
    const { headers, signal } = request;
    const analysis = (): Analysis => loadedAnalysis(cluster, needs);
    let slot: Slot | undefined;
    try {
      const bytes = await receive(request, maxBytes, (size) => {
        // A body without Content-Length may grow to the limit.
        if (size > SMALL_BYTES) {
          slot ??= slots.acquire(headers.has('content-length') ? size : maxBytes);
        }
      });
      const raw = {
        bytes,
        contentType: headers.get('content-type') ?? '',
        query: queryOf(request),
      };
      const answer = await answerIfSmall(name, raw, analysis());
      if (answer) return answer;

      slot ??= slots.acquire(bytes.length);
      slot.bytes = bytes.length;
      const json = await worker.ask({ name, raw, analysis, signal });
      slot.bytes = json.length;
      return new Response(deliver(chunksOf(json), slot, signal), { headers: JSON_HEADERS });
    } catch (error) {
      slot?.release();
      throw error;
    }
  };
}
