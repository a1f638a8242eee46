import { groupBy, unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';

export function addressOf(backend: Backend): string {
  return `${backendName(backend)}:${backend.service?.port}`;
}

const counterKey = (type: string, name: string): string => `${type}:${name}`;

/** Namesakes share their counters, which then tell nothing about either's backend. */
const addressesByCounter = derived(({ webhooks }: Snapshot) => {
  const namesakes = groupBy(webhooks, ({ type, webhook }) => counterKey(type, webhook));
  return new Map(
    [...namesakes].flatMap(([key, group]) => {
      const addresses = unique(group.map(({ backend }) => addressOf(backend)));
      return addresses.length === 1 ? [[key, addresses[0]] as const] : [];
    }),
  );
});

const countersByAddress = derived((snapshot: Snapshot) => {
  const addresses = addressesByCounter(snapshot);
  const counters = snapshot.traffic?.state === 'synced' ? snapshot.traffic.counters : [];
  return groupBy(counters, ({ type, name }) => addresses.get(counterKey(type, name)));
});

/** Whether the backend answered a call, be it with a denial, when the counters last showed any. */
export function isSeenToAnswer(snapshot: Snapshot, backend: Backend): boolean {
  const counters = countersByAddress(snapshot).get(addressOf(backend)) ?? [];
  const latest = counters.flatMap(({ intervals }) => intervals.at(-1) ?? []);
  const end = Math.max(...latest.map(({ until }) => Date.parse(until)));
  return latest.some(
    ({ until, calls, failed, failedOpen }) =>
      Date.parse(until) === end && calls > failed + failedOpen,
  );
}
