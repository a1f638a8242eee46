import { Command, Option } from 'commander';
import { UserError } from '@/lib/base/errors';
import { applyGate, withGateOptions, type GateOptions } from '@/lib/cli/gate';
import { outputOption, print } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import {
  collect,
  openFiles,
  refuseSharedInput,
  withSourceOptions,
  type SourceOptions,
} from '@/lib/cli/source-options';
import { printableJson } from '@/lib/present/exports/escape';

interface DiffOptions extends SourceOptions, GateOptions {
  readonly output: 'text' | 'json' | 'markdown';
  readonly against?: string;
  readonly proposed?: readonly string[];
}

export function diffCommand(): Command {
  return withGateOptions(withSourceOptions(new Command('diff')), 'new finding')
    .description('show coverage lost and gained, and findings new and resolved')
    .addOption(
      new Option('--against <snapshot>', 'compare an earlier snapshot with the source').conflicts(
        'proposed',
      ),
    )
    .option(
      '--proposed <path>',
      'lay manifests over the source, as applying them would; repeatable',
      collect,
    )
    .addOption(outputOption('text', 'json', 'markdown'))
    .action(compare);
}

async function compare(options: DiffOptions): Promise<void> {
  const paths = options.against === undefined ? options.proposed : [options.against];
  if (!paths) throw new UserError('Give --against SNAPSHOT or --proposed PATH.');
  refuseSharedInput(options, 'the other side', paths);
  // Two dumps are compared as dumps, or every runtime finding would be undetermined.
  const complete = options.complete && !options.proposed;
  const { capture, isSnapshot } = await openFiles(paths, { complete });
  if (options.proposed && isSnapshot) {
    throw new UserError(`${paths[0]} is a snapshot. Compare with it by --against.`);
  }

  const [current, { against, proposing }, { diff }, { diffText }, { diffMarkdown }] =
    await Promise.all([
      readAnalysis(options),
      import('@/lib/questions/diff/compare'),
      import('@/lib/questions/diff/diff'),
      import('@/lib/present/exports/text/diff'),
      import('@/lib/present/exports/markdown'),
    ]);
  const result = diff((options.proposed ? proposing : against)(current, capture));
  print(
    options.output === 'json'
      ? printableJson(result, 2)
      : { text: diffText, markdown: diffMarkdown }[options.output](result),
  );
  applyGate(options, result.findings.new, result.notEvaluated);
}
