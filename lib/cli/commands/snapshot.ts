import { Command } from 'commander';
import { print } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import { withSourceOptions, type SourceOptions } from '@/lib/cli/source-options';
import { printableJson } from '@/lib/present/exports/escape';

export function snapshotCommand(): Command {
  return withSourceOptions(new Command('snapshot'))
    .description('print what Hookscope sees, as one file that -f opens anywhere')
    .action(snapshot);
}

async function snapshot(options: SourceOptions): Promise<void> {
  const [{ capture }, { snapshotFileOf }] = await Promise.all([
    readAnalysis(options),
    import('@/lib/sources/files/snapshot-file'),
  ]);
  print(printableJson(snapshotFileOf(capture)));
}
