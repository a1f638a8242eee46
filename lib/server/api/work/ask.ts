// Small questions are answered on the serving thread, from its analysis. The rest go to the worker.
import type { Logger } from 'pino';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { isUserError } from '@/lib/base/errors';
import type { Asked, Sent } from '@/lib/server/api/question';
import { QUESTIONS, type QuestionName } from '@/lib/server/api/questions';
import { loadedAnalysis, queryOf } from '@/lib/server/api/requests';
import { JSON_HEADERS } from '@/lib/server/api/respond';
import type { ClusterState } from '@/lib/server/cluster-state';
import { UPLOAD_LIMITS, type TextLimits } from '@/lib/sources/files/limits';
import { Places, type Place } from './places';
import { deliver, receive } from './transfer';
import { Worker } from './worker';

export type Ask = (name: QuestionName, cluster: ClusterState, request: Request) => Promise<object>;

const SMALL_BYTES = 32 * 1024;
const SMALL_SIZE = 10;
const SMALL_LIMITS: TextLimits = {
  ...UPLOAD_LIMITS,
  documents: SMALL_SIZE,
  aliasBytes: SMALL_BYTES,
};

/** A small question can still be slow, as with costly matchConditions. Its kind then rests. */
const SLOW_MS = 500;
const REST_FACTOR = 10;

async function readIfSmall(name: QuestionName, sent: Sent): Promise<Asked | undefined> {
  try {
    const asked = await QUESTIONS[name].read(sent, SMALL_LIMITS);
    return asked.size <= SMALL_SIZE ? asked : undefined;
  } catch (error) {
    if (isUserError(error) && error.code === 'too-large') return undefined;
    throw error;
  }
}

export function createAsk(log: Logger, stopping: AbortSignal): Ask {
  const places = new Places();
  const worker = new Worker({ log });
  const restsUntil = new Map<QuestionName, number>();
  stopping.addEventListener('abort', () => worker.stop());

  async function answerIfSmall(
    name: QuestionName,
    sent: Sent,
    analysis: Analysis,
  ): Promise<object | undefined> {
    const started = performance.now();
    if (sent.bytes.length > SMALL_BYTES || started < (restsUntil.get(name) ?? 0)) return undefined;
    try {
      return (await readIfSmall(name, sent))?.answer(analysis);
    } finally {
      const spent = performance.now() - started;
      if (spent > SLOW_MS) restsUntil.set(name, started + spent * REST_FACTOR);
    }
  }

  return async (name, cluster, request) => {
    const { maxBytes, needs } = QUESTIONS[name];
    const { headers, signal } = request;
    const analysis = (): Analysis => loadedAnalysis(cluster, needs);
    let place: Place | undefined;
    try {
      const bytes = await receive(request, maxBytes, (size) => {
        // A body that announces no size may grow to the limit.
        if (size > SMALL_BYTES) {
          place ??= places.take(headers.has('content-length') ? size : maxBytes);
        }
      });
      const sent = {
        bytes,
        contentType: headers.get('content-type') ?? '',
        query: queryOf(request),
      };
      const answer = await answerIfSmall(name, sent, analysis());
      if (answer) return answer;

      place ??= places.take(bytes.length);
      place.bytes = bytes.length;
      const json = await worker.ask({ name, sent, analysis, signal });
      return new Response(deliver(json, place, signal), { headers: JSON_HEADERS });
    } catch (error) {
      place?.leave();
      throw error;
    }
  };
}
