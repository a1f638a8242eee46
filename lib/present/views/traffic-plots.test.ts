import { expect, it } from 'vitest';
import { NO_CALLS } from '@/lib/model/snapshot/call-counts';
import { plotsOf } from './traffic-plots';

const time = (minute) => new Date(minute * 60_000).toISOString();
const period = (from, until) => ({ from: time(from), until: time(until) });

it('spreads calls over their time, and tells a gap from a lull', () => {
  const counted = { type: 'conversion', name: 'a' };
  const intervals = [
    { ...NO_CALLS, ...period(0, 2), calls: 10 },
    { ...NO_CALLS, ...period(4, 5), calls: 10, failed: 1 },
  ];
  const traffic = {
    since: time(0),
    readAt: time(5),
    observed: [period(0, 3), period(4, 5)],
    counters: [{ ...counted, intervals }],
  };
  expect(plotsOf(traffic, counted, 5)).toEqual({
    calls: [50, 50, 0, null, 100],
    failures: [0, 0, 0, null, 100],
  });
});
