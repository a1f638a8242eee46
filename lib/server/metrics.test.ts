import { expect, test } from 'vitest';
import { NO_CONFIG } from '@/lib/model/config/config';
import { clientConfig, validator } from '@/lib/model/examples/builders';
import { EXPIRED_CA, VALID_CA } from '@/lib/model/examples/certificates';
import { exampleCapture } from '@/lib/model/examples/cluster';
import { analyse } from '@/lib/analysis/report/analysis';
import type { Capture } from '@/lib/model/snapshot/capture';
import { metricsText } from './metrics';

const NOW = Date.parse('2026-01-01T01:00:00Z');

async function samplesOf(name: string, capture: Capture) {
  const analysis = analyse(capture, { config: NO_CONFIG, target: { context: 'test' } });
  const lines = (await metricsText({ fleet: [analysis], now: NOW })).split('\n');
  return lines
    .filter((line) => line.startsWith(`${name}{`))
    .map((line) => ({
      labels: Object.fromEntries(
        [...line.matchAll(/(\w+)=("(?:[^"\\]|\\.)*")/g)].map(([, key, text]) => [
          key,
          JSON.parse(text),
        ]),
      ),
      value: Number(line.split(' ').at(-1)),
    }));
}

function trusting(caBundle: string, name: string) {
  return validator({ clientConfig: { ...clientConfig(), caBundle } }, { name });
}

test.each([
  ['synced', {}, 0],
  ['stale', { staleSince: '2026-01-01T00:58:00Z' }, 120],
  ['forbidden', {}, undefined],
] as const)('the age of a %s input', async (state, rest, age) => {
  const capture = exampleCapture([]);
  const [sample] = await samplesOf('hookscope_input_age_seconds', {
    ...capture,
    cluster: { ...capture.cluster, source: 'live' },
    inputs: [{ resource: 'services', state, ...rest }],
  });
  expect(sample?.value).toBe(age);
});

test('a check that lacks an input is not evaluated, and the others are', async () => {
  const capture = exampleCapture([validator()], { forbidden: ['services'] });
  const samples = await samplesOf('hookscope_check_evaluated', capture);
  const byCheck = Object.fromEntries(samples.map(({ labels, value }) => [labels.check, value]));
  expect(byCheck).toMatchObject({ 'service-missing': 0, 'match-policy-exact': 1 });
});

test('CA expiry is capped, and keeps the soonest', async () => {
  const many = Array.from({ length: 120 }, (_, index) => trusting(VALID_CA, `a-${index}`));
  const capture = exampleCapture([...many, trusting(EXPIRED_CA, 'z')]);
  const samples = await samplesOf('hookscope_ca_bundle_expiry_timestamp_seconds', capture);
  expect(samples).toHaveLength(100);
  expect(samples[0]).toMatchObject({
    labels: { configuration: 'z' },
    value: Date.parse('2021-01-01') / 1000,
  });
});

test('a label holds no control character', async () => {
  const capture = exampleCapture([trusting(VALID_CA, 'a\u001b[2J\u009b\rb')]);
  const [sample] = await samplesOf('hookscope_ca_bundle_expiry_timestamp_seconds', capture);
  expect(sample?.labels.configuration).toBe(String.raw`a\u001b[2J\u009b\u000db`);
});

test('each scrape has every series once, whichever clusters were kept from the last', async () => {
  const clusterOf = (id: string, objects) => {
    const capture = exampleCapture(objects);
    const settings = { config: NO_CONFIG, target: { context: id } };
    return analyse({ ...capture, cluster: { ...capture.cluster, id } }, settings);
  };
  const scrapeOf = (a, b) => metricsText({ fleet: [a, b], now: NOW });
  const [a, b] = [clusterOf('a', [validator()]), clusterOf('b', [validator()])];
  const before = await scrapeOf(a, b);

  const expired = clusterOf('b', [trusting(EXPIRED_CA, 'old')]);
  const after = await scrapeOf(a, { ...expired, settings: b.settings });
  expect(after).not.toBe(before);
  expect(after).toBe(await scrapeOf(clusterOf('a', [validator()]), expired));
  const series = after
    .trim()
    .split('\n')
    .map((line) => line.replace(/} .*/, ''));
  expect(new Set(series).size).toBe(series.length);
});

test('a later scrape of the same analysis has its own time and history problem', async () => {
  const capture = exampleCapture([]);
  const inputs = [
    { resource: 'services', state: 'stale', staleSince: '2026-01-01T00:58:00Z' },
  ] as const;
  const settings = { config: NO_CONFIG, target: { context: 'test' } };
  const fleet = [analyse({ ...capture, inputs }, settings)];
  const age = 'hookscope_input_age_seconds{cluster="example",resource="services"}';
  const failing = 'hookscope_history_failing{cluster="example"}';

  const first = await metricsText({ fleet, now: NOW });
  const later = await metricsText({
    fleet,
    now: NOW + 60_000,
    historyProblem: 'The disk is full.',
  });
  expect(first.split('\n')).toEqual(expect.arrayContaining([`${age} 120`, `${failing} 0`]));
  expect(later.split('\n')).toEqual(expect.arrayContaining([`${age} 180`, `${failing} 1`]));
});
