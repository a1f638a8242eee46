import { Command, Option } from 'commander';
import { UserError } from '@/lib/base/errors';
import { EXIT, outputOption, print, printNotice } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import {
  collect,
  refuseSharedInput,
  withSourceOptions,
  type SourceOptions,
} from '@/lib/cli/source-options';
import { printableJson } from '@/lib/present/exports/escape';

interface ExplainOptions extends SourceOptions {
  readonly output: 'text' | 'json';
  readonly object?: string;
  readonly requests?: string;
  readonly operation?: string;
  readonly namespace?: string;
  readonly as?: string;
  readonly asGroup?: string[];
}

export function explainCommand(): Command {
  return withSourceOptions(new Command('explain'))
    .description('show who would be called for a request, without sending it')
    .option('--object <file>', 'a manifest to apply')
    .option('--operation <operation>', 'CREATE (the default), UPDATE or DELETE')
    .option('-n, --namespace <name>', 'for objects that name none (default: default)')
    .option('--as <username>', 'the user who sends it')
    .option('--as-group <group>', 'a group of that user; repeatable', collect)
    .addOption(
      new Option('--requests <file>', 'one { request } per line').conflicts([
        'object',
        'operation',
        'namespace',
        'as',
        'asGroup',
      ]),
    )
    .addOption(outputOption('text', 'json'))
    .action(explain);
}

async function explain(options: ExplainOptions): Promise<void> {
  const { object, requests, operation, namespace, as: username, asGroup: groups = [] } = options;
  const path = object ?? requests;
  if (path === undefined) throw new UserError('Give --object FILE or --requests FILE.');
  if (groups.length > 0 && !username) throw new UserError('--as-group needs --as.');
  refuseSharedInput(options, 'the request', [path]);

  const [
    { snapshot },
    { nameOf, readText },
    { parseDocuments },
    { explainManifest, explainRequests, isExplained },
    { explanationText },
  ] = await Promise.all([
    readAnalysis(options),
    import('@/lib/sources/files/read-text'),
    import('@/lib/sources/files/documents'),
    import('@/lib/questions/simulator/inputs'),
    import('@/lib/present/exports/text/explanation'),
  ]);
  const name = nameOf(path);
  const documents = parseDocuments(name, await readText(path));
  const userInfo = username ? { username, groups } : undefined;
  const answers = requests
    ? explainRequests(snapshot, name, documents)
    : explainManifest(snapshot, name, documents, { operation, namespace, userInfo });

  for (const [index, explanation] of answers.filter(isExplained).entries()) {
    print(
      options.output === 'json'
        ? printableJson(explanation)
        : (index > 0 ? '\n' : '') + explanationText(explanation),
    );
  }
  for (const answer of answers) {
    if (isExplained(answer)) continue;
    printNotice(answer.problem);
    process.exitCode = EXIT.failed;
  }
}
