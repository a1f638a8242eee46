// What a small change costs a server that nobody is looking at, beside its first whole analysis.
import { setTimeout as sleep } from 'node:timers/promises';
import { serveHookscope } from '@/e2e/support/hookscope';
import * as example from '@/lib/model/examples/builders';
import type { ClusterObject } from '@/lib/model/snapshot/objects';
import { times } from './large-cluster';
import { cpuSecondsOf, figure, megabytesOf, repeat, report, untilIdle } from './measure';
import { startMockApiServer } from './mock-api-server';

const CRDS = 3000;
const CATCH_ALLS = 6;
const EVENTS = 40;
const FLIPS = 10;

export function wideCluster(): ClusterObject[] {
  const everything = example.rule({
    apiGroups: ['*'],
    apiVersions: ['*'],
    resources: ['*'],
    operations: ['*'],
  });
  const engines = times(CATCH_ALLS, (index) => {
    const configuration = index % 2 ? example.validating : example.mutating;
    const catchAll = example.webhook({
      name: `engine${index}.acme.dev`,
      clientConfig: example.clientConfig({ path: `/${index}` }),
      rules: [everything],
      namespaceSelector: example.outside('kube-system', 'shop-system'),
      failurePolicy: index < 2 ? 'Fail' : 'Ignore',
      timeoutSeconds: 3,
    });
    return configuration([catchAll], { name: `engine${index}` });
  });
  const crds = times(CRDS, (index) =>
    example.crd({ kind: `Thing${index}`, group: `group${index % 100}.acme.dev` }),
  );
  return [...example.runningApp(), ...crds, ...engines];
}

/** The processor time of each of several changes, a second apart. */
async function cpuPerChange(
  pid: number,
  count: number,
  change: (run: number) => void,
): Promise<number> {
  const before = cpuSecondsOf(pid);
  await repeat(async (run) => {
    change(run);
    await sleep(1000);
  }, count);
  return (cpuSecondsOf(pid) - before) / count;
}

export async function benchChanges(): Promise<void> {
  const cluster = await startMockApiServer(wideCluster());
  const server = await serveHookscope(['--kubeconfig', cluster.kubeconfig], {
    bin: process.env.HOOKSCOPE,
  });
  try {
    const { pid } = server;
    await untilIdle(pid);
    console.log(`Loading and analysing ${CRDS} CRDs: ${figure(cpuSecondsOf(pid))} s of a core.`);

    const relabel = (run: number): void =>
      cluster.put(example.namespace('tenant', { labels: { run: `${Date.now()}-${run}` } }));
    const first = await cpuPerChange(pid, EVENTS / 2, relabel);
    const halfway = megabytesOf(pid, 'VmRSS');
    const second = await cpuPerChange(pid, EVENTS / 2, relabel);
    const last = megabytesOf(pid, 'VmRSS');
    report('A Namespace event each second', 'processor', 50 * (first + second), 10, '% of a core');
    report(
      'Memory meanwhile',
      `${figure(last)} against ${figure(halfway)} MB`,
      last / halfway,
      1.05,
      'times',
    );

    const flip = (run: number): void =>
      cluster.put(example.endpointSlice({ ready: run % 2 ? 2 : 0 }));
    report('An EndpointSlice flip', 'processor', await cpuPerChange(pid, FLIPS, flip), 0.1, 's');
  } finally {
    await server.stop();
    cluster.stop();
  }
}
