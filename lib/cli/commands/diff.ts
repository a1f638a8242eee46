import { Command, Option } from 'commander';
import { UserError } from '@/lib/base/errors';
import {
  applyCoverageGate,
  applyGate,
  applyRemovalGate,
  withGateOptions,
  type GateOptions,
} from '@/lib/cli/gate';
import { EXIT, outputOption, print } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import {
  collect,
  openFiles,
  refuseSharedInput,
  withSourceOptions,
  type SourceOptions,
} from '@/lib/cli/source-options';
import { observeOption } from '@/lib/cli/traffic-options';
import { printableJson } from '@/lib/present/exports/escape';
import type { Scenario } from '@/lib/questions/what-if/what-if';

interface DiffOptions extends SourceOptions, GateOptions, Scenario {
  readonly output: 'text' | 'json' | 'markdown';
  readonly failOnLostCoverage?: boolean;
  readonly failOnBreakingSchema?: boolean;
  readonly against?: string;
  readonly proposed?: readonly string[];
  readonly release?: string;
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
    .addOption(
      new Option(
        '--release <namespace/name>',
        'the proposed manifests are this whole release: what they leave out, CRDs aside, is deleted',
      ).conflicts(['against', 'without', 'kubernetes']),
    )
    .addOption(
      new Option(
        '--without <what>',
        'judge the source without node/NAME, zone/NAME, namespace/NAME, pod/NAMESPACE/NAME, service/NAMESPACE/NAME, release/NAMESPACE/NAME (Helm), application/NAME (Argo CD), kustomization/NAMESPACE/NAME, helmrelease/NAMESPACE/NAME (Flux), configuration/TYPE/NAME or version/PLURAL.GROUP/VERSION; repeatable',
      )
        .argParser(collect)
        .conflicts(['against', 'proposed']),
    )
    .addOption(
      new Option(
        '--kubernetes <version>',
        'judge the source under another Kubernetes version, such as 1.37',
      ).conflicts(['against', 'proposed']),
    )
    .addOption(observeOption())
    .option('--fail-on-lost-coverage', 'exit 1 if any coverage is lost, whatever --fail-on says')
    .option(
      '--fail-on-breaking-schema',
      'exit 1 if a CRD would refuse or prune what was valid, whatever --fail-on says',
    )
    .addOption(outputOption('text', 'json', 'markdown'))
    .action((options: DiffOptions) =>
      options.without || options.kubernetes !== undefined ? suppose(options) : compare(options),
    );
}

const json = (result: object): string => printableJson(result, 2);

async function suppose(options: DiffOptions): Promise<void> {
  const [current, { whatIf }, { whatIfText }, { whatIfMarkdown }] = await Promise.all([
    readAnalysis(options),
    import('@/lib/questions/what-if/what-if'),
    import('@/lib/present/exports/text/what-if'),
    import('@/lib/present/exports/markdown'),
  ]);
  const result = whatIf(current, options);
  print({ text: whatIfText, markdown: whatIfMarkdown, json }[options.output](result));
  const { unknown, unrecorded } = result.whatIf;
  const unjudged =
    unknown.length > 0 ? [{ check: '--without', reason: unknown.join(' '), unrecorded }] : [];
  applyGate(options, result.findings.new, [...result.notEvaluated, ...unjudged]);
  applyRemovalGate(options, [result.whatIf.version]);
  if (options.failOnLostCoverage) applyCoverageGate(result);
}

async function compare(options: DiffOptions): Promise<void> {
  if (options.release === '') throw new UserError('--release needs a NAMESPACE/NAME.');
  const paths = options.against === undefined ? options.proposed : [options.against];
  if (!paths) {
    throw new UserError(
      'Give --against SNAPSHOT, --proposed PATH, --without WHAT or --kubernetes VERSION.',
    );
  }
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
  const result = diff(
    options.proposed ? proposing(current, capture, options.release) : against(current, capture),
  );
  print({ text: diffText, markdown: diffMarkdown, json }[options.output](result));
  applyGate(options, result.findings.new, result.notEvaluated);
  applyRemovalGate(options, result.refusedRemovals);
  if (options.failOnLostCoverage) applyCoverageGate(result);
  if (options.failOnBreakingSchema && result.schema.length > 0) process.exitCode = EXIT.findings;
}
