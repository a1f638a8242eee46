// What the API server's counters say of each callee in the last few minutes.
import { derived } from '@/lib/base/derived';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { CallCounts, Counters, Interval } from '@/lib/model/snapshot/traffic';
import { hasConversion, webhooksByName, type Callee } from './callee';

export const COUNTER_WINDOW_MINUTES = 5;

/** Less than this is a restart or a hiccup. */
const [MIN_CALLS, MIN_SHARE] = [3, 0.05];

export interface Counted {
  /** Several, if namesakes share the counters. */
  readonly callees: readonly Callee[];
  /** All that are kept, and those of the window. Oldest first. */
  readonly intervals: readonly Interval[];
  readonly recent: readonly Interval[];
}

export function isNotable(part: number, calls: number): boolean {
  return part >= MIN_CALLS && part >= MIN_SHARE * calls;
}

export function failuresIn({ failed, failedOpen }: CallCounts): number {
  return failed + failedOpen;
}

function calleesOf(snapshot: Snapshot, { type, name }: Counters): Callee[] {
  if (type === 'conversion') {
    return [lookup(snapshot).resources.get(name) ?? []].flat().filter(hasConversion);
  }
  return (
    webhooksByName(snapshot)
      .get(name)
      ?.filter((webhook) => webhook.type === type) ?? []
  );
}

export const countedIn = derived((snapshot: Snapshot): ReadonlyMap<Callee, Counted> => {
  const { counters = [], readAt = '' } =
    snapshot.traffic?.state === 'synced' ? snapshot.traffic : {};
  const start = Date.parse(readAt) - COUNTER_WINDOW_MINUTES * 60_000;
  return new Map(
    counters.flatMap((each) => {
      const { intervals } = each;
      const recent = intervals.filter(({ until }) => Date.parse(until) > start);
      const counted = { callees: calleesOf(snapshot, each), intervals, recent };
      return counted.callees.map((callee) => [callee, counted] as const);
    }),
  );
});

/** Undefined while there are counters to judge by. */
export function whyNoCounters({ traffic, cluster }: Snapshot): string | undefined {
  if (!traffic) {
    const how =
      cluster.source === 'live'
        ? ' Use --observe with audit, or --traffic-interval with serve.'
        : '';
    return `The API server's counters were not read.${how}`;
  }
  if (traffic.state === 'synced') return undefined;
  if (traffic.state === 'loading') return "The API server's counters have not been read twice yet.";
  return `The API server's counters could not be read. ${traffic.message ?? ''}`.trim();
}
