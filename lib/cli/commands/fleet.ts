import { Command } from 'commander';
import { UserError } from '@/lib/base/errors';
import { outputOption, print } from '@/lib/cli/output';
import { openSources, withSourceOptions, type SourceOptions } from '@/lib/cli/source-options';
import { observeOption } from '@/lib/cli/traffic-options';
import type { FLEET_FORMATS } from '@/lib/present/exports/fleet';

interface FleetOptions extends SourceOptions {
  readonly output: keyof typeof FLEET_FORMATS;
  readonly baseline?: string;
}

export function fleetCommand(): Command {
  return withSourceOptions(new Command('fleet'))
    .description('show what is failing in any cluster, and where webhooks differ')
    .option('--all-contexts', 'read every context of the kubeconfig; the default without --context')
    .option(
      '--baseline <id>',
      "compare with this cluster, in place of each webhook's commonest form",
    )
    .addOption(outputOption('text', 'json', 'markdown', 'csv'))
    .addOption(observeOption())
    .action(fleet);
}

async function fleet(options: FleetOptions): Promise<void> {
  const { baseline, context, allContexts = !context } = options;
  const [sources, { readFleet }, { fleetOf, memberOf }, { requireBaseline }, { FLEET_FORMATS }] =
    await Promise.all([
      openSources({ ...options, allContexts }),
      import('@/lib/cli/read-fleet'),
      import('@/lib/questions/fleet/fleet'),
      import('@/lib/questions/fleet/grid'),
      import('@/lib/present/exports/fleet'),
    ]);
  requireBaseline(
    sources.map(({ id }) => id),
    baseline,
  );
  const document = fleetOf(await readFleet(sources, options, memberOf), baseline);
  print(FLEET_FORMATS[options.output](document));
  const read = document.clusters.filter(({ problem }) => !problem).map(({ id }) => id);
  if (read.length === 0) throw new UserError('No cluster could be read.');
  if (baseline !== undefined && !read.includes(baseline)) {
    throw new UserError(`The baseline ${baseline} could not be read.`);
  }
}
