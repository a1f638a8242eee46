import {
  LATENCY_BOUNDS,
  type CallCounts,
  type Counters,
  type Interval,
} from '@/lib/model/snapshot/traffic';
import { GROUP } from './builders';

const READ_AT = Date.parse('2026-01-01T00:00:00.000Z');
const INTERVAL_MS = 30_000;

/** Counters with one interval for each entry, the last of which ends at the time of `exampleCapture`. */
export function counters(
  entries: readonly (Partial<CallCounts> & { readonly seconds?: number })[],
  { type = 'validating', name = `widget.${GROUP}` }: Partial<Counters> = {},
): Counters {
  const intervals = entries.map(({ calls = 0, seconds = 0.01, ...counts }, index): Interval => {
    const until = READ_AT - (entries.length - 1 - index) * INTERVAL_MS;
    return {
      from: new Date(until - INTERVAL_MS).toISOString(),
      until: new Date(until).toISOString(),
      calls,
      failed: 0,
      failedOpen: 0,
      denied: 0,
      within: LATENCY_BOUNDS.map((bound) => (seconds <= bound ? calls : 0)),
      totalSeconds: calls * seconds,
      ...counts,
    };
  });
  return { type, name, intervals: intervals.filter(({ calls }) => calls > 0) };
}
