// What wildcard policies cost, beside the same cluster without them.
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT, type Served } from '@/e2e/support/hookscope';
import * as example from '@/lib/model/examples/builders';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import { times } from './large-cluster';
import {
  busySecondsOf,
  costOf,
  cpuSecondsOf,
  figure,
  median,
  medianCost,
  megabytesOf,
  repeat,
  report,
  secondsFor,
  untilIdle,
} from './measure';
import { startMockApiServer, type MockApiServer } from './mock-api-server';
import { ENGINE, engineCluster, wildcardBinding } from './policy-engine';
import { describeWaits, reportWaits, waitsDuring } from './probe';
import { HEAP_MB, liveHeapOf, read, serveMeasured } from './small-heap';

const MATRIX = '/api/views/matrix';
const COVERAGE_CSV = '/api/v1/export?document=coverage&format=csv&all=true';
const EDITS = 10;
const VIEWERS = 8;
const VIEWING_SECONDS = 15;
const ROUNDS = 8;
const STALLED = 20;

interface Running {
  readonly cluster: MockApiServer;
  readonly server: Served;
}

async function withServer<Result>(
  objects: readonly ClusterObject[],
  measure: (running: Running) => Promise<Result>,
): Promise<Result> {
  const cluster = await startMockApiServer(objects);
  const server = await serveMeasured(['--kubeconfig', cluster.kubeconfig]);
  try {
    await untilIdle(server.pid);
    await read(server, MATRIX);
    return await measure({ cluster, server });
  } finally {
    await server.stop();
    cluster.stop();
  }
}

/** Waits until the change is analysed and recorded. */
async function change({ cluster, server }: Running, object: ClusterObject): Promise<void> {
  cluster.put(object);
  await sleep(400);
  await read(server, MATRIX);
}

async function audits(): Promise<void> {
  const clusters = await Promise.all(
    [0, 500].map((each) => startMockApiServer(engineCluster(each))),
  );
  const command = [`--max-old-space-size=${HEAP_MB}`, BUILT, 'audit', '--fail-on', 'never'];
  try {
    // In turns, so that a busy spell slows both.
    const costs = await repeat(
      (run) =>
        costOf(process.execPath, [...command, '--kubeconfig', clusters[run % 2]?.kubeconfig ?? '']),
      10,
    );
    const none = medianCost(costs.filter((_, run) => run % 2 === 0));
    const many = medianCost(costs.filter((_, run) => run % 2 === 1));
    report(
      'audit with 500 wildcard policies',
      `${figure(many.seconds)} s and ${figure(many.megabytes)} MB against ${figure(none.seconds)} s and ${figure(none.megabytes)} MB with none`,
      many.seconds / none.seconds,
      2,
      'times',
    );
  } finally {
    clusters.forEach((cluster) => cluster.stop());
  }
}

/** Seconds of processor time. The other threads compile hot code and collect garbage. */
interface Work {
  readonly main: number;
  readonly all: number;
}

function workOf({ pid }: Served, since: Work = { main: 0, all: 0 }): Work {
  return { main: busySecondsOf(pid) - since.main, all: cpuSecondsOf(pid) - since.all };
}

async function editCost(policies: number): Promise<{ first: Work; edit: Work }> {
  const startUp = await withServer([], async ({ server }) => workOf(server));
  return withServer(engineCluster(policies), async (running) => {
    const [first, before] = [workOf(running.server, startUp), workOf(running.server)];
    await repeat((run) => change(running, wildcardBinding(0, run + 1)), EDITS);
    const { main, all } = workOf(running.server, before);
    return { first, edit: { main: main / EDITS, all: all / EDITS } };
  });
}

async function edits(policies: number): Promise<void> {
  const costs = await repeat(() => editCost(policies));
  const usual = (what: 'first' | 'edit', threads: keyof Work): number =>
    median(costs.map((cost) => cost[what][threads]));
  const compare = (threads: keyof Work): string =>
    `${figure(usual('edit', threads))} s against ${figure(usual('first', threads))} s`;
  report(
    `A binding edit among ${policies} and the matrix after it, against the first reading and analysis`,
    `${compare('all')} on all threads; the server is blocked for ${compare('main')}`,
    usual('edit', 'main') / usual('first', 'main'),
    0.1,
    'times',
  );
}

/** Each asks without a pause, for the matrix of a past state or for a what-if on a release. */
async function viewers(running: Running): Promise<void> {
  const { server } = running;
  const instants = await repeat(async (run) => {
    await change(running, wildcardBinding(run + 1, 1));
    return new Date().toISOString();
  }, VIEWERS);
  const end = Date.now() + 1000 * VIEWING_SECONDS;
  let answers = 0;

  async function ask(viewer: number): Promise<void> {
    for (let turn = viewer; Date.now() < end; turn++, answers++) {
      const past = `${MATRIX}?at=${instants[viewer]}`;
      await read(server, turn % 2 ? past : `/api/views/whatIf?kubernetes=1.${30 + viewer}`);
    }
  }
  async function edit(): Promise<void> {
    for (let run = 0; Date.now() < end; run++) await change(running, wildcardBinding(0, run));
  }

  console.log(`/healthz when idle: ${describeWaits(await waitsDuring(server, () => sleep(2000)))}`);
  const waits = await waitsDuring(server, () => Promise.all([edit(), ...times(VIEWERS, ask)]));
  reportWaits(`/healthz under edits and ${VIEWERS} viewers, who got ${answers} answers`, waits);
}

/** Each round has another backend fail, so that whatever is kept for each one adds up. */
async function outages(running: Running): Promise<void> {
  async function heapAfterRounds(start: number): Promise<number> {
    await repeat(async (run) => {
      const app = run === 0 ? ENGINE : `operator${start + run}`;
      await change(running, example.endpointSlice({ app, ready: 0 }));
      await change(running, wildcardBinding(0, start + run + 1));
      await change(running, example.endpointSlice({ app, ready: 2 }));
    }, ROUNDS);
    return liveHeapOf(running.server);
  }
  const [halfway, last] = [await heapAfterRounds(0), await heapAfterRounds(ROUNDS)];
  report(
    `The heap after ${2 * ROUNDS} rounds of an outage and an edit`,
    `${figure(last)} against ${figure(halfway)} MB after ${ROUNDS}`,
    last / halfway,
    1.05,
    'times',
  );
}

async function downloads({ server }: Running): Promise<void> {
  const heap = await liveHeapOf(server);
  let [bytes, seconds] = [0, 0];
  const waits = await waitsDuring(server, async () => {
    seconds = await secondsFor(async () => (bytes = await read(server, COVERAGE_CSV)));
  });
  reportWaits(`/healthz while ${figure(bytes / 1e6)} MB of CSV take ${figure(seconds)} s`, waits);

  const stalled = await repeat(
    async () => (await once(get(server.url + COVERAGE_CSV), 'response'))[0] as IncomingMessage,
    STALLED,
  );
  await untilIdle(server.pid);
  const held = (await liveHeapOf(server)) - heap;
  const begun = stalled.filter(({ statusCode }) => statusCode === 200).length;
  stalled.forEach((response) => response.destroy());
  report(
    `${STALLED} downloads that nobody reads`,
    `${figure(held)} MB on a heap of ${figure(heap)} MB`,
    begun,
    8,
    'begun',
  );
}

export async function benchEngine(): Promise<void> {
  await audits();
  for (const policies of [100, 500]) await edits(policies);
  for (const policies of [0, 100, 500]) {
    await withServer(engineCluster(policies), async (running) => {
      const { server } = running;
      console.log(
        `With ${policies} wildcard policies: a live heap of ${figure(await liveHeapOf(server))} MB.`,
      );
      if (policies === 0) return;
      await (policies === 100 ? outages(running) : viewers(running));
      if (policies === 100) await downloads(running);
      console.log(`Peak memory after all that: ${figure(megabytesOf(server.pid))} MB.`);
    });
  }
}
