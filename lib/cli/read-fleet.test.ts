import { expect, test } from 'vitest';
import { readAnalysis } from './read-analysis';
import { readFleet } from './read-fleet';
import { openSources } from './source-options';

test('the demo has its requirements in a fleet, as it has alone', async () => {
  const options = { demo: true };
  const [config] = await readFleet(await openSources(options), options, (each) => each.config);
  expect(config.requirements).not.toEqual([]);
  expect(config).toEqual((await readAnalysis(options)).config);
});
