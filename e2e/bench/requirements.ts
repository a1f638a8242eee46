// What 50 requirements over 10,000 namespaces add to an audit, and to following one changed Namespace.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judgeRequirements } from '@/lib/analysis/requirements/judge';
import * as example from '@/lib/model/examples/builders';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import type { ClusterObject, WebhookManifest } from '@/lib/model/snapshot/objects';
import { readConfig } from '@/lib/sources/files/read-config';
import { readManifests } from '@/lib/sources/files/read-manifests';
import { auditCost } from './commands';
import { times } from './large-cluster';
import { figure, median, medianCost, repeat, report, secondsFor, type Cost } from './measure';

const NAMESPACES = 10_000;
const REQUIREMENTS = 50;
const TEAMS = 25;

const RESOURCES = [
  'pods',
  'services',
  'configmaps',
  'secrets',
  'deployments.apps',
  'jobs.batch',
  'horizontalpodautoscalers.autoscaling',
];

function tenant(index: number): ClusterObject {
  return example.namespace(`tenant-${index}`, {
    labels: {
      team: `team-${index % TEAMS}`,
      env: ['prod', 'staging', 'dev'][index % 3] ?? '',
      'cost-centre': `centre-${index}`,
      ...(index % 97 === 0 && { [`skip-${index % 10}`]: 'true' }),
    },
  });
}

/** Each has an opt-out label. One fails open, and two have a condition that reads the namespace's name. */
function validator(index: number): WebhookManifest {
  const expression = ["!request.namespace.startsWith('kube-')", "request.namespace != 'tenant-7'"][
    index
  ];
  return example.webhook({
    name: `guard${index}.acme.dev`,
    rules: [
      example.rule({ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], scope: 'Namespaced' }),
    ],
    namespaceSelector: { matchExpressions: [{ key: `skip-${index}`, operator: 'DoesNotExist' }] },
    failurePolicy: index === 2 ? 'Ignore' : 'Fail',
    matchConditions: expression ? [{ name: 'by-name', expression }] : [],
  });
}

/** Half are for one team each, and half for every namespace. */
function requirement(index: number): object {
  return {
    name: `requirement-${index}`,
    resources: times(3, (nth) => RESOURCES[(index + nth) % RESOURCES.length]),
    ...(index < TEAMS && { namespaceSelector: { matchLabels: { team: `team-${index}` } } }),
    ...(index % 4 > 0 && { guardedBy: [`guard${index % 10}.acme.dev`] }),
    exemptions: [{ namespace: `tenant-${index * 97}`, reason: 'Moving.' }],
  };
}

async function benchOneChange(cluster: string, config: string): Promise<void> {
  const { requirements } = await readConfig(config, []);
  const { capture } = await readManifests([cluster], { complete: true, now: new Date() });
  let snapshot = buildSnapshot(capture);
  const judge = (): Promise<number> =>
    secondsFor(async () => judgeRequirements(snapshot, requirements));
  const first = await judge();
  const again = await repeat((run) => {
    const changed = example.namespace('tenant-1', { labels: { team: `team-${run}` } });
    const objects = capture.objects.map((each) =>
      each.metadata.name === 'tenant-1' ? changed : each,
    );
    snapshot = buildSnapshot({ ...capture, objects }, snapshot);
    return judge();
  });
  const unmet = judgeRequirements(snapshot, requirements).filter(({ state }) => state === 'unmet');
  console.log(
    `Judging, with ${unmet.length} unmet: ${figure(first)} s at first, ${figure(median(again))} s after one Namespace changes`,
  );
}

export async function benchRequirements(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'hookscope-bench-'));
  const write = (name: string, value: object): string => {
    writeFileSync(join(folder, name), JSON.stringify(value));
    return join(folder, name);
  };
  try {
    const items = [
      ...example.runningApp(),
      example.validating(times(10, validator)),
      ...times(NAMESPACES, tenant),
    ];
    const cluster = write('cluster.json', { apiVersion: 'v1', kind: 'List', items });
    const none = write('none.json', { version: 1 });
    const many = write('many.json', { version: 1, requirements: times(REQUIREMENTS, requirement) });

    for (const format of ['text', 'json']) {
      const audit = (config: string): Promise<Cost> =>
        auditCost(['-f', cluster, '--complete', '--config', config, '-o', format]);
      // In turns, so that a busy spell slows both.
      const rounds = await repeat(async () => ({
        without: await audit(none),
        with: await audit(many),
      }));
      const before = medianCost(rounds.map((round) => round.without));
      const after = medianCost(rounds.map((round) => round.with));
      const describe = ({ seconds, megabytes }: Cost): string =>
        `${figure(seconds)} s and ${figure(megabytes)} MB`;
      report(
        `audit -o ${format} with ${REQUIREMENTS} requirements`,
        `${describe(after)}, against ${describe(before)} with none`,
        after.seconds - before.seconds,
        1,
        's more',
      );
    }
    await benchOneChange(cluster, many);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
