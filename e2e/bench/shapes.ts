// Clusters that are large in one way, each beside the same cluster without it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT, serveHookscope } from '@/e2e/support/hookscope';
import * as example from '@/lib/model/examples/builders';
import type { CrdObject } from '@/lib/model/snapshot/objects';
import { times } from './large-cluster';
import {
  costOf,
  cpuSecondsOf,
  figure,
  medianCost,
  repeat,
  report,
  secondsFor,
  untilIdle,
} from './measure';
import { startMockApiServer, type Stored } from './mock-api-server';

const EVERYTHING = example.rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'] });

type Write = (name: string, objects: readonly object[]) => string;

function crds(length: number): CrdObject[] {
  return times(length, (index) =>
    example.crd({ kind: `Thing${index}`, group: `group${index % 100}.acme.dev` }),
  );
}

async function seconds(...args: string[]): Promise<number> {
  const costs = await repeat(
    () => costOf(process.execPath, [BUILT, ...args, '--fail-on', 'never']),
    3,
  );
  return medianCost(costs).seconds;
}

async function wildcardPolicies(write: Write): Promise<void> {
  const policies = times(500, (index) => [
    example.policy(`policy${index}`, { matchConstraints: { resourceRules: [EVERYTHING] } }),
    example.binding(`policy${index}`),
  ]).flat();
  const source = ['-f', write('policies', [...crds(500), ...policies])];
  const change = write('change', [example.validator({ rules: [EVERYTHING] })]);
  const [audit, diff] = [
    await seconds('audit', ...source),
    await seconds('diff', ...source, '--proposed', change),
  ];
  report(
    'diff with 500 wildcard policies',
    `${figure(diff)} against ${figure(audit)} s for audit`,
    diff / audit,
    2,
    'times',
  );
}

async function manyRules(write: Write): Promise<void> {
  const all = crds(3000);
  const rules = all.map(({ spec }) =>
    example.rule({ apiGroups: [spec.group], resources: [spec.names.plural] }),
  );
  const auditWith = (length: number): Promise<number> =>
    seconds(
      'audit',
      '-f',
      write('rules', [...all, example.validator({ rules: rules.slice(0, length) })]),
    );
  const [one, many] = [await auditWith(1), await auditWith(3000)];
  report(
    '3,000 rules in one webhook',
    `${figure(many)} against ${figure(one)} s with one`,
    many - one,
    0.5,
    's more',
  );
}

async function manyNamespaces(write: Write): Promise<void> {
  async function pageSize(length: number): Promise<number> {
    const namespaces = times(length, (index) => example.namespace(`tenant${index}`));
    const server = await serveHookscope([
      '-f',
      write('namespaces', [example.crd(), example.validator(), ...namespaces]),
    ]);
    const page = await (await fetch(server.url)).arrayBuffer();
    await server.stop();
    return page.byteLength / 1000;
  }
  const [few, many] = [await pageSize(100), await pageSize(10_000)];
  report(
    'The matrix page with 10,000 namespaces',
    `${figure(many)} against ${figure(few)} KB with 100`,
    many / few,
    1.01,
    'times',
  );
}

async function unrelatedDeployments(): Promise<void> {
  const backends = times(150, (index) => [
    ...example.runningApp(`app${index}`),
    example.validator(
      { clientConfig: example.clientConfig({ app: `app${index}` }) },
      { name: `app${index}` },
    ),
  ]).flat();
  const unrelated = (index: number, replicas: number): Stored => {
    const { spec, ...deployment } = example.deployment({ app: `tenant${index}` });
    return { ...deployment, spec: { ...spec, replicas } } as Stored;
  };
  const cluster = await startMockApiServer([
    example.crd(),
    ...backends,
    ...times(20_000, (index) => unrelated(index, 1)),
  ]);
  const server = await serveHookscope(['--kubeconfig', cluster.kubeconfig]);
  try {
    await untilIdle(server.pid);
    const before = cpuSecondsOf(server.pid);
    const elapsed = await secondsFor(() =>
      repeat((index) => sleep(100, cluster.put(unrelated(index, 2))), 200),
    );
    report(
      '20,000 unrelated Deployments, ten events a second',
      'processor',
      (100 * (cpuSecondsOf(server.pid) - before)) / elapsed,
      5,
      '% of a core',
    );
  } finally {
    await server.stop();
    cluster.stop();
  }
}

export async function benchShapes(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'hookscope-shapes-'));
  const write: Write = (name, items) => {
    const file = join(folder, `${name}.json`);
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    return file;
  };
  try {
    for (const measure of [wildcardPolicies, manyRules, manyNamespaces, unrelatedDeployments]) {
      await measure(write);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
