import type { EventEmitter } from 'node:events';

export type Changes = EventEmitter<{ change: [cluster: string] }>;

/** Lets a page, and any proxy between, tell a quiet stream from a dead one. */
const HEARTBEAT_MS = 10_000;

/**
 * Tells which cluster changed, and nothing more: pages then fetch what they show. For a viewer who
 * stops reading, changes merge into a set, so nothing piles up.
 */
export function eventStream(
  changes: Changes,
  clusters: readonly string[],
  ...signals: AbortSignal[]
): Response {
  const changed = new Set(clusters);
  let wake = (): void => {};
  let isOver = false;

  const onChange = (cluster: string): void => {
    if (!clusters.includes(cluster)) return;
    changed.add(cluster);
    wake();
  };
  const end = (): void => {
    isOver = true;
    changes.off('change', onChange);
    signals.forEach((signal) => signal.removeEventListener('abort', end));
    wake();
  };
  changes.on('change', onChange);
  signals.forEach((signal) => signal.addEventListener('abort', end));
  // Next.js neither reads nor cancels the answer to a client that has left already.
  if (signals.some(({ aborted }) => aborted)) end();

  const nextChange = (): Promise<void> =>
    new Promise((resolve) => {
      const heartbeat = setTimeout(resolve, HEARTBEAT_MS);
      wake = () => {
        clearTimeout(heartbeat);
        resolve();
      };
    });

  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      if (changed.size === 0 && !isOver) await nextChange();
      if (isOver) return controller.close();
      const events = [...changed].map((cluster) => `data: ${JSON.stringify({ cluster })}\n\n`);
      changed.clear();
      controller.enqueue(Buffer.from(events.join('') || 'event: heartbeat\ndata: {}\n\n'));
    },
    cancel: end,
  });
  const headers = {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  };
  return new Response(body, { headers });
}
