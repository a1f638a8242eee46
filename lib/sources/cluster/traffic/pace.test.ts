import { expect, it } from 'vitest';
import { Budget } from './pace';

/** How many readings the budget allows in an hour to one who wants one every 5 s. */
function readingsInAnHour(megabytes, clusters) {
  const budget = new Budget(clusters);
  let readings = 0;
  for (let now = 0; now < 3_600_000; now = Math.max(now + 5000, budget.allowsAt())) {
    budget.spend({ bytes: megabytes * 1e6, lines: 100 }, now);
    readings++;
  }
  return readings;
}

it('reads a small cluster as often as is wanted, and a large one less often', () => {
  expect(readingsInAnHour(2, 1)).toBe(720);
  expect(readingsInAnHour(50, 1)).toBeLessThan(140);
});

it('gives a fleet no more than twenty clusters would get', () => {
  expect(readingsInAnHour(50, 20)).toBe(readingsInAnHour(50, 1));
  expect(readingsInAnHour(50, 100)).toBeLessThan(readingsInAnHour(50, 20) / 4);
});
