import { Command, Option } from 'commander';
import { UserError } from '@/lib/base/errors';
import { outputOption, print } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import { withSourceOptions, type SourceOptions } from '@/lib/cli/source-options';
import { observeOption } from '@/lib/cli/traffic-options';
import { printableJson } from '@/lib/present/exports/escape';
import { MEASURES, type Measure } from '@/lib/questions/traffic/measures';

interface TrafficOptions extends SourceOptions {
  readonly output: 'text' | 'json';
  readonly sort?: Measure;
}

export function trafficCommand(): Command {
  return withSourceOptions(new Command('traffic'))
    .description("count each webhook's calls, failures, denials and fail-opens")
    .addOption(observeOption().default(10_000, '10s'))
    .addOption(new Option('--sort <measure>', 'list the highest first').choices(MEASURES))
    .addOption(outputOption('text', 'json'))
    .action(traffic);
}

async function traffic(options: TrafficOptions): Promise<void> {
  const [{ snapshot }, { trafficDocument }, { trafficText }] = await Promise.all([
    readAnalysis(options),
    import('@/lib/questions/traffic/traffic'),
    import('@/lib/present/exports/text/traffic'),
  ]);
  const document = trafficDocument(snapshot, options.sort);
  const { state, message } = document.counting;
  if (state !== 'synced') throw new UserError(message, 'unavailable');
  print(options.output === 'text' ? trafficText(document) : printableJson(document, 2));
}
