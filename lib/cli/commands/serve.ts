import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { UserError } from '@/lib/base/errors';
import { openAuth, withAuthOptions, type AuthOptions } from '@/lib/cli/auth-options';
import {
  configFor,
  openConfig,
  openSources,
  withSourceOptions,
  type SourceOptions,
} from '@/lib/cli/source-options';
import { trafficIntervalOption } from '@/lib/cli/traffic-options';
import { isLoopback } from '@/lib/server/http/site';

interface ServeOptions extends SourceOptions, AuthOptions {
  readonly host: string;
  readonly port: number;
  readonly history?: string;
  readonly historyDays: number;
  readonly historyMegabytes: number;
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}.`);
  };
}

export function serveCommand(): Command {
  const command = withSourceOptions(new Command('serve'))
    .description('open the dashboard (the default command)')
    .option('--all-contexts', 'watch every context of the kubeconfig')
    .addOption(trafficIntervalOption())
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option(
      '--port <number>',
      'the port to listen on; 0 picks a free one',
      wholeNumber(0, 65_535),
      3000,
    )
    .option('--history <folder>', 'keep history in this folder, so that it outlives a restart')
    .option('--history-days <number>', 'how long history is kept', wholeNumber(1, 3650), 30)
    .option(
      '--history-megabytes <number>',
      'the size beyond which the oldest history goes',
      wholeNumber(10, 100_000),
      500,
    );
  return withAuthOptions(command).action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { host, port, publicUrl, history, historyDays, historyMegabytes } = options;
  const auth = openAuth(options);
  if (!auth && !isLoopback(host)) {
    throw new UserError(
      `--host ${host} would show the cluster to the network. Add --auth oidc or --auth token, or --auth none behind a proxy that authenticates.`,
    );
  }
  if (history === '') throw new UserError('--history must name a folder.');

  const shared = auth !== undefined || publicUrl !== undefined;
  const config = await openConfig(options);
  const sources = await openSources(options, { demoFallback: !shared });
  const { startServer } = await import('@/lib/server/http/start-server');
  const url = await startServer({
    site: { host, publicUrl },
    port,
    auth,
    shared,
    sources,
    config: configFor(sources[0], config),
    configFile:
      options.config === undefined
        ? undefined
        : { path: options.config, read: () => openConfig(options) },
    history: {
      folder: history && resolve(history),
      days: historyDays,
      megabytes: historyMegabytes,
    },
  });
  process.stdout.write(`Hookscope is at ${url}${publicUrl ? `, for ${publicUrl.origin}` : ''}\n`);
}
