import { expect, it, onTestFinished, vi } from 'vitest';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { loadInTurns } from './load-in-turns';

it('starts a cluster when one ahead of it has loaded, or has gone quiet', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const started = new Map();
  const sources = ['a', 'b', 'c', 'd', 'e'].map((id) => ({
    id,
    watch: (onCapture) => started.set(id, onCapture),
  }));
  const shown = [];
  for (const source of loadInTurns(sources)) {
    source.watch((capture) => shown.push(capture), new AbortController().signal);
  }
  expect([...started.keys()]).toEqual(['a', 'b', 'c']);
  expect(shown.map(({ cluster, inputs }) => [cluster.id, inputs[0].state])).toEqual([
    ['d', 'loading'],
    ['e', 'loading'],
  ]);

  started.get('a')(exampleCapture([]));
  await vi.advanceTimersByTimeAsync(0);
  expect([...started.keys()]).toEqual(['a', 'b', 'c', 'd']);
  await vi.advanceTimersByTimeAsync(2000);
  expect(started.size).toBe(5);
});
