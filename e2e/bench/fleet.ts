// A hundred clusters in the heap of one small pod.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveHookscope, type Served } from '@/e2e/support/hookscope';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import type { ClustersDocument } from '@/lib/present/views/clusters';
import { largeCluster, times } from './large-cluster';
import { figure, megabytesOf, report, secondsFor } from './measure';
import { kubeconfigFor, startMockApiServer, type MockApiServer } from './mock-api-server';

const CLUSTERS = Number(process.env.CLUSTERS ?? 100);
const HEAP_MB = 512;

/** 500 CRDs and 100 webhooks. */
function fleetCluster(): ClusterObject[] {
  return largeCluster()
    .flat()
    .map((object) =>
      'webhooks' in object ? { ...object, webhooks: object.webhooks?.slice(0, 1) } : object,
    );
}

async function loadedCount({ url }: Served): Promise<number> {
  const { clusters } = (await (await fetch(`${url}/api/v1/clusters`)).json()) as ClustersDocument;
  return clusters.filter(({ state }) => state === 'synced').length;
}

async function load(
  cluster: MockApiServer,
  size: number,
): Promise<{ megabytes: number; wait: number; first: number; all: number }> {
  writeFileSync(
    cluster.kubeconfig,
    kubeconfigFor(Object.fromEntries(times(size, (index) => [`cluster${index}`, cluster.url]))),
  );
  const started = performance.now();
  const server = await serveHookscope(['--kubeconfig', cluster.kubeconfig, '--all-contexts'], {
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB} ${process.env.NODE_OPTIONS ?? ''}` },
  });
  try {
    const seconds = (): number => (performance.now() - started) / 1000;
    let [wait, first, loaded] = [0, Infinity, 0];
    while (loaded < size) {
      for (let probe = 0; probe < 20; probe++) {
        wait = Math.max(wait, await secondsFor(() => fetch(`${server.url}/healthz`)));
        await sleep(50);
      }
      loaded = await loadedCount(server);
      if (loaded > 0) first = Math.min(first, seconds());
    }
    const all = seconds();
    await sleep(10_000);
    return { megabytes: megabytesOf(server.pid, 'VmRSS'), wait, first, all };
  } finally {
    await server.stop();
  }
}

export async function benchFleet(): Promise<void> {
  const cluster = await startMockApiServer(fleetCluster());
  try {
    const [one, many] = [await load(cluster, 1), await load(cluster, CLUSTERS)];
    const each = (many.megabytes - one.megabytes) / (CLUSTERS - 1);
    console.log(
      `One cluster: ${figure(one.megabytes)} MB. ${CLUSTERS} in a ${HEAP_MB} MB heap: ${figure(many.megabytes)} MB, or ${figure(each)} MB more for each.`,
    );
    console.log(
      `The first appears after ${figure(many.first)} s, and the last after ${figure(many.all)} s.`,
    );
    report('/healthz while the fleet loads', 'longest wait', many.wait, 0.5, 's');
  } finally {
    cluster.stop();
  }
}
