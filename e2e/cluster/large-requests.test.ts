import { execFileSync } from 'node:child_process';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as example from '@/lib/model/examples/builders';
import { times } from '../bench/large-cluster';
import type { Served } from '../support/hookscope';
import {
  configMaps,
  failedCalls,
  filled,
  MEGABYTE,
  pods,
  post,
  serveInSmallHeap,
} from '../support/large-requests';

const DIFF = '/api/v1/diff';
const MANIFEST = '/api/views/manifest';
const POD_RULES = [example.rule({ apiGroups: [''], resources: ['pods'] })];

function guards(name: string, length: number) {
  const webhooks = times(length, (n) =>
    example.webhook({ name: `w${n}.example.com`, rules: POD_RULES }),
  );
  return example.validating(webhooks, { name });
}

let server: Served;
beforeAll(async () => {
  server = await serveInSmallHeap(times(30, (n) => guards(`guards-${n}`, 10)));
});
afterAll(() => server.stop());

function workerPids() {
  const table = execFileSync('ps', ['-A', '-o', 'ppid=,pid='], { encoding: 'utf8' });
  return [...table.matchAll(new RegExp(`^ *${server.pid} +(\\d+)`, 'gm'))].map(([, pid]) =>
    Number(pid),
  );
}

function errorOf({ status, text }: { status: number; text: string }) {
  return `${status} ${JSON.parse(text).error?.message}`;
}

const CREATE_POD = { group: '', version: 'v1', resource: 'pods', operation: 'CREATE' };
const SMALL = [
  ['/api/v1/explain', JSON.stringify({ request: { ...CREATE_POD, namespace: 'default' } })],
  ['/api/v1/triage', failedCalls(0.001)],
  [MANIFEST, pods(2)],
  [DIFF, JSON.stringify(guards('guards-0', 1))],
  ['/api/views/upload', JSON.stringify(guards('guards-0', 1))],
] as const;

test('small questions start no worker', async () => {
  for (const [path, body] of SMALL) expect((await post(server, path, body)).status).toBe(200);
  expect(workerPids()).toEqual([]);
});

test.each(SMALL)('the worker answers %s as the server itself does', async (path, body) => {
  const padded = await post(server, path, body + ' '.repeat(40_000));
  expect(workerPids()).toHaveLength(1);
  expect(padded).toEqual(await post(server, path, body));
});

test.each([
  ['list items', DIFF, () => filled('- a: 1\n', 15), 'limit of 1 million values'],
  ['empty documents', DIFF, () => filled('---\n', 15), 'limit of 20000 documents'],
  ['empty objects', DIFF, () => `[${filled('{},', 15)}{}]`, 'limit of 2 million values'],
  ['a pasted list', MANIFEST, () => JSON.stringify({ manifest: filled('a,', 3) }), '1 million'],
  ['too many bytes', DIFF, () => filled('#', 33), 'limit of 32 MB'],
])('%s: refused with the limit named', async (_, path, body, limit) => {
  expect(errorOf(await post(server, path, body()))).toMatch(new RegExp(`^413 .*${limit}`));
});

test('five simulations of 500 pods are told how many fit, and that many are answered', async () => {
  for (const answer of await Promise.all(times(5, () => post(server, MANIFEST, pods(500))))) {
    expect(errorOf(answer)).toMatch(/^413 .*limit of 30000 verdicts.*at most 100 /);
  }
  for (const answer of await Promise.all(times(5, () => post(server, MANIFEST, pods(100))))) {
    expect(JSON.parse(answer.text)).toHaveLength(100);
  }
});

test('4 MB of errors, sent with no length, are triaged', async () => {
  const answer = await post(server, '/api/v1/triage', new Blob([failedCalls(4)]).stream());
  expect(answer).toMatchObject({ status: 200, text: expect.stringContaining('"timeout"') });
});

test('of ten large uploads, some are answered and the rest told when to come back', async () => {
  const body = new Blob([configMaps(1), filled(`${'#'.repeat(999)}\n`, 29)]);
  const answers = await Promise.all(times(10, () => post(server, DIFF, body)));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 429]));
  expect(answers.find(({ status }) => status === 429)?.retryAfter).toBe('5');
});

test('stalled uploads stop no small question, and free their places when they go', async () => {
  const options = { method: 'POST', headers: { 'content-length': MEGABYTE }, agent: false };
  const stalled = times(9, () => request(server.url + DIFF, options).on('error', () => {}));
  for (const upload of stalled) upload.write('#');
  const large = () => post(server, MANIFEST, pods(11));
  // The ninth is refused once the others have their places.
  await new Promise((resolve) => stalled.forEach((upload) => upload.on('response', resolve)));
  expect(errorOf(await large())).toMatch(/^429 .*busy/);
  const unannounced = await post(server, DIFF, new Blob([filled('#', 1)]).stream());
  expect(unannounced.status).toBe(429);
  expect((await post(server, ...SMALL[0])).status).toBe(200);

  for (const upload of stalled) upload.destroy();
  const together = async () => (await Promise.all(times(8, large))).map(({ status }) => status);
  await expect.poll(together).toEqual(times(8, () => 200));
});

test('the worker ends with the server, which has logged no failure', async () => {
  const [worker] = workerPids();
  expect(worker).toBeDefined();
  expect(await server.stop()).toBe(0);
  const state = () => execFileSync('ps', ['-A', '-o', 'pid=,args='], { encoding: 'utf8' });
  await expect.poll(state).not.toMatch(new RegExp(`^ *${worker} .*worker`, 'm'));
  expect(server.output()).not.toContain('"level":"error"');
});
