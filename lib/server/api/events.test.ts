import { EventEmitter, getEventListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { eventStream, type Changes } from './events';

function listen(clusters: string[]) {
  const changes: Changes = new EventEmitter();
  const stopping = new AbortController();
  const reader = eventStream(changes, clusters, stopping.signal).body.getReader();
  const next = async () => new TextDecoder().decode((await reader.read()).value);
  return { changes, stopping, reader, next };
}

it('names only the clusters that the viewer asked for', async () => {
  const { changes, reader, next } = listen(['a']);
  expect(await next()).toBe('data: {"cluster":"a"}\n\n');
  changes.emit('change', 'b');
  changes.emit('change', 'a');
  expect(await next()).toBe('data: {"cluster":"a"}\n\n');
  await reader.cancel();
  expect(changes.listenerCount('change')).toBe(0);
});

it('piles nothing up for a viewer who stops reading', async () => {
  const { changes, stopping, next } = listen(['a']);
  for (let change = 0; change < 1000; change++) {
    changes.emit('change', 'a');
    await nextTurn();
  }
  stopping.abort();
  const backlog = [await next(), await next(), await next()];
  expect(backlog.at(-1)).toBe('');
});

it('keeps no listener for a viewer who left before the stream began', () => {
  const changes: Changes = new EventEmitter();
  const stopping = new AbortController();
  eventStream(changes, ['a'], AbortSignal.abort(), stopping.signal);
  expect(changes.listenerCount('change')).toBe(0);
  expect(getEventListeners(stopping.signal, 'abort')).toEqual([]);
});
