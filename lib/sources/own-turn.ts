import { setImmediate } from 'node:timers/promises';

let last = Promise.resolve();

/**
 * Waits for a turn of the event loop that no other caller gets. Without it, the heavy steps of
 * several clusters run back to back, and a request waits for them all.
 */
export function ownTurn(): Promise<void> {
  return (last = last.then(() => setImmediate()));
}
