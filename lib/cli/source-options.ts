import { InvalidArgumentError, Option, type Command } from 'commander';
import { UserError } from '@/lib/base/errors';
import { NO_CONFIG, type Config } from '@/lib/model/config/config';
import type { Manifests } from '@/lib/sources/files/read-manifests';
import { fixedSource, type ReadOptions, type Source } from '@/lib/sources/source';
import { printNotice } from './output';
import { shortestPath } from './paths';

export interface SourceOptions extends ReadOptions {
  readonly filename?: readonly string[];
  readonly complete?: boolean;
  readonly now?: Date;
  readonly demo?: boolean;
  readonly kubeconfig?: string;
  readonly context?: readonly string[];
  readonly allContexts?: boolean;
  readonly clusterName?: string;
  readonly config?: string;
  /** Set by a command that reports invalid manifests itself. */
  readonly keepGoing?: boolean;
  /** Both in milliseconds. */
  readonly trafficInterval?: number;
  readonly observe?: number;
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function parseTime(text: string): Date {
  const time = new Date(text);
  const hasZone = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(text);
  if (hasZone && !Number.isNaN(time.getTime())) return time;
  throw new InvalidArgumentError('Use a time with its zone, such as 2026-01-31T03:02:00Z.');
}

const LIVE_OPTIONS = ['kubeconfig', 'context', 'allContexts'];

export function withSourceOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig to use, as in kubectl')
    .option('--context <name>', 'the kubeconfig context; serve and fleet take several', collect)
    .addOption(
      new Option(
        '-f, --filename <path>',
        'read manifests or a snapshot: a file, a folder or -; repeatable',
      )
        .argParser(collect)
        .conflicts(LIVE_OPTIONS),
    )
    .option('--complete', 'the files are a whole cluster, so what they lack is absent')
    .option(
      '--now <time>',
      'judge the files as of this time, not their newest heartbeat',
      parseTime,
    )
    .addOption(
      new Option('--demo', 'use the built-in example cluster').conflicts([
        ...LIVE_OPTIONS,
        'filename',
      ]),
    )
    .option('--cluster-name <id>', "the cluster's id in links and documents")
    .option(
      '--config <file>',
      'a hookscope.yaml with requirements, accepted findings and runbook links',
    );
}

/** Standard input can be read only once. */
export function refuseSharedInput(
  { filename }: SourceOptions,
  what: string,
  paths: readonly string[],
): void {
  if (filename?.includes('-') && paths.includes('-')) {
    throw new UserError(`Standard input cannot hold both ${what} and the manifests of -f.`);
  }
}

/** All the files of one command are judged at the same moment. */
const STARTED = new Date();

// Each kind of source is loaded only when it is used, which keeps the start quick.

export async function openFiles(
  paths: readonly string[],
  { complete, clusterName, keepGoing, now }: SourceOptions,
): Promise<Manifests> {
  const { readManifests } = await import('@/lib/sources/files/read-manifests');
  const options = { complete, clusterName, keepGoing, now: STARTED, asOf: now };
  const manifests = await readManifests(paths.map(shortestPath), options);
  manifests.notes.forEach(printNotice);
  return manifests;
}

async function openDemo({ clusterName }: SourceOptions): Promise<Source> {
  const { demoSource } = await import('@/lib/sources/demo/demo');
  return demoSource(new Date(), clusterName);
}

export async function openSources(
  options: SourceOptions,
  { demoFallback = false } = {},
): Promise<readonly Source[]> {
  const { filename, complete, now, demo, clusterName } = options;
  if (clusterName === '') throw new UserError('--cluster-name must not be empty.');
  if (filename) return [fixedSource((await openFiles(filename, options)).capture)];
  if (complete) throw new UserError('--complete describes files, so it needs -f.');
  if (now) throw new UserError('--now describes files, so it needs -f.');
  if (demo) return [await openDemo(options)];

  const { clusterSources, inClusterSource, isClusterConfigured } =
    await import('@/lib/sources/cluster/cluster-source');
  const { kubeconfig, context: contexts = [], allContexts, trafficInterval } = options;
  const namesCluster =
    kubeconfig !== undefined || contexts.length > 0 || allContexts || clusterName;
  if (demoFallback && !namesCluster && !isClusterConfigured()) {
    printNotice(
      'No kubeconfig was found, so this is the demo. Set KUBECONFIG or pass --kubeconfig to see a cluster.',
    );
    return [await openDemo(options)];
  }
  const chosen = { kubeconfig, contexts, allContexts, clusterName, trafficInterval };
  const inCluster = await inClusterSource(chosen);
  return inCluster ? [inCluster] : clusterSources(chosen);
}

export async function openConfig({ config }: SourceOptions): Promise<Config> {
  if (config === undefined) return NO_CONFIG;
  const [{ readConfig }, { CHECKS }] = await Promise.all([
    import('@/lib/sources/files/read-config'),
    import('@/lib/analysis/checks/registry'),
  ]);
  const checkIds = CHECKS.map(({ id }) => id);
  return readConfig(config, checkIds);
}

/** The demo has requirements of its own, until a file is given. */
export function configFor(source: Source | undefined, opened: Config): Config {
  return opened === NO_CONFIG ? (source?.config ?? opened) : opened;
}
