import { setTimeout as sleep } from 'node:timers/promises';
import type { Traffic } from '@/lib/model/snapshot/traffic';
import type { ApiClient } from '@/lib/sources/cluster/api-client';
import { ReadFailure } from '@/lib/sources/cluster/failure';
import type { Timings } from '@/lib/sources/cluster/timings';
import { EMPTY_LEDGER, withFailure, withReading } from './ledger';
import { readCounters } from './read-counters';

/** Among three API servers, this many tries miss a given one less than once in 400 times. */
const MAX_TRIES = 15;

async function countCalls(
  client: ApiClient,
  timings: Timings,
  duration: number,
): Promise<Traffic | ReadFailure> {
  const first = await readCounters(client, timings);
  if (first instanceof ReadFailure) return first;
  const ledger = withReading(EMPTY_LEDGER, first, Infinity);
  await sleep(duration);

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const second = await readCounters(client, timings);
    if (second instanceof ReadFailure) return second;
    const { traffic } = withReading(ledger, second, Infinity);
    if (traffic.state === 'synced') return traffic;
  }
  return new ReadFailure(
    'other',
    `No API server behind ${client.server} answered twice, so no calls could be counted.`,
  );
}

/** The calls that one API server makes from now until `duration` has passed. */
export async function observeTraffic(
  client: ApiClient,
  timings: Timings,
  duration: number,
): Promise<Traffic> {
  const result = await countCalls(client, timings, duration).finally(() => client.close());
  return result instanceof ReadFailure ? withFailure(EMPTY_LEDGER, result).traffic : result;
}
