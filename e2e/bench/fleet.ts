// A hundred clusters in the heap of one small pod, with a history, scrapes and a viewer.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Served } from '@/e2e/support/hookscope';
import * as example from '@/lib/model/examples/builders';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import type { ClustersDocument } from '@/lib/present/views/clusters';
import { times } from './large-cluster';
import { cpuSecondsOf, figure, median, megabytesOf, repeat, report, untilIdle } from './measure';
import { kubeconfigFor, OWN_NAME, startMockApiServer, type MockApiServer } from './mock-api-server';
import { ENGINE, operators, policyEngine, wildcardBinding } from './policy-engine';
import { reportWaits, waitsDuring } from './probe';
import { HEAP_MB, liveHeapOf, read, serveMeasured } from './small-heap';

const CLUSTERS = Number(process.env.CLUSTERS ?? 100);
const POLICIES = 20;
/** Of 50. The API groups and webhooks of the others are each cluster's own. */
const COMMON_OPERATORS = 35;
const SCRAPES = 21;

function fleetCluster(): ClusterObject[] {
  const asOwn = (objects: ClusterObject[]): ClusterObject[] =>
    JSON.parse(JSON.stringify(objects).replaceAll('.acme.dev', `.${OWN_NAME}.acme.dev`));
  return [
    ...operators().flatMap((each, index) => (index < COMMON_OPERATORS ? each : asOwn(each))),
    ...policyEngine(POLICIES),
  ];
}

async function loadedCount({ url }: Served): Promise<number> {
  const { clusters } = (await (await fetch(`${url}/api/v1/clusters`)).json()) as ClustersDocument;
  return clusters.filter(({ state }) => state !== 'loading').length;
}

async function load(server: Served, size: number): Promise<void> {
  const started = performance.now();
  const seconds = (): number => figure((performance.now() - started) / 1000);
  let first = Infinity;
  const waits = await waitsDuring(server, async () => {
    for (let loaded = 0; loaded < size; await sleep(1000)) {
      loaded = await loadedCount(server);
      if (loaded > 0) first = Math.min(first, seconds());
    }
  });
  console.log(`Of ${size}, the first appears after ${first} s, and the last after ${seconds()} s.`);
  reportWaits('/healthz meanwhile', waits);
  console.log(`The live heap then: ${figure(await liveHeapOf(server))} MB.`);
}

/** The median leaves out what the server does meanwhile, such as each cluster's refresh of the minute. */
async function cpuPerScrape(server: Served, scrapes: number): Promise<number> {
  const costs = await repeat(async () => {
    const before = cpuSecondsOf(server.pid);
    await read(server, '/metrics');
    return cpuSecondsOf(server.pid) - before;
  }, scrapes);
  return median(costs);
}

/** An outage and an edit in every cluster at once, and a viewer who opens each of them. */
async function use(mock: MockApiServer, server: Served, names: readonly string[]): Promise<void> {
  const changes = [
    example.endpointSlice({ app: ENGINE, ready: 0 }),
    wildcardBinding(0, 1),
    example.endpointSlice({ app: ENGINE, ready: 2 }),
  ];
  for (const object of changes) {
    mock.put(object);
    await sleep(1000);
    await read(server, '/metrics');
    await read(server, '/api/views/fleet');
  }
  for (const name of names) await read(server, `/api/views/matrix?cluster=${name}`);
}

async function measure(size: number): Promise<void> {
  const mock = await startMockApiServer(fleetCluster());
  const names = times(size, (index) => `cluster${index}`);
  const servers = names.map((name) => [name, `${mock.url}/clusters/${name}`]);
  writeFileSync(mock.kubeconfig, kubeconfigFor(Object.fromEntries(servers)));
  const history = mkdtempSync(join(tmpdir(), 'hookscope-fleet-'));
  const source = ['--kubeconfig', mock.kubeconfig, '--all-contexts'];
  const server = await serveMeasured([...source, '--history', history]);
  try {
    await load(server, size);
    const [first, again] = [await cpuPerScrape(server, 1), await cpuPerScrape(server, SCRAPES)];
    if (size > 1) {
      const value = `${figure(again)} s of a core against ${figure(first)} s for the first`;
      report('/metrics when nothing has changed', value, again, 0.13, 's');
    }
    reportWaits('/healthz in use', await waitsDuring(server, () => use(mock, server, names)));
    await untilIdle(server.pid, 0.3);
    const memory = `${figure(megabytesOf(server.pid, 'VmRSS'))} MB resident; live heap`;
    report(`Memory of ${size} after use`, memory, await liveHeapOf(server), HEAP_MB, 'MB');
  } finally {
    await server.stop();
    mock.stop();
    rmSync(history, { recursive: true });
  }
}

export async function benchFleet(): Promise<void> {
  await measure(1);
  await measure(CLUSTERS);
}
