import { Command } from 'commander';
import { UserError } from '@/lib/base/errors';
import { listOf, nearMatches } from '@/lib/base/words';
import { applyGate, withGateOptions, type GateOptions } from '@/lib/cli/gate';
import { outputOption, print } from '@/lib/cli/output';
import { readAnalysis } from '@/lib/cli/read-analysis';
import { collect, withSourceOptions, type SourceOptions } from '@/lib/cli/source-options';
import { observeOption } from '@/lib/cli/traffic-options';
import type { REPORT_FORMATS } from '@/lib/present/exports/formats';
import { invalidManifests } from '@/lib/sources/files/invalid';

interface AuditOptions extends SourceOptions, GateOptions {
  readonly output: keyof typeof REPORT_FORMATS;
  readonly check?: readonly string[];
  readonly team?: readonly string[];
}

export function auditCommand(): Command {
  return withGateOptions(withSourceOptions(new Command('audit')), 'finding')
    .description('list the findings')
    .addOption(outputOption('text', 'json', 'markdown', 'sarif', 'csv'))
    .option('--check <id>', 'report only this check; repeatable', collect)
    .option('--team <name>', "report only this team's findings; repeatable", collect)
    .addOption(observeOption())
    .action(audit);
}

async function requireKnownChecks(ids: readonly string[]): Promise<void> {
  const known = (await import('@/lib/analysis/checks/registry')).CHECKS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return;
  const similar = listOf(nearMatches(unknown, known, 3));
  throw new UserError(`There is no check "${unknown}".${similar && ` Similar: ${similar}.`}`);
}

async function audit(options: AuditOptions): Promise<void> {
  if (options.check) await requireKnownChecks(options.check);
  // The checks load while the cluster answers.
  const [
    analysis,
    { onlyChecks, onlyTeams, reportOf },
    { requireKnownTeam },
    { REPORT_FORMATS },
    { filteredReport },
  ] = await Promise.all([
    readAnalysis({ ...options, keepGoing: true }),
    import('@/lib/analysis/report/report'),
    import('@/lib/analysis/report/teams'),
    import('@/lib/present/exports/formats'),
    import('@/lib/present/exports/caveats'),
  ]);
  for (const team of options.team ?? []) requireKnownTeam(team, analysis);
  const whole = reportOf(analysis);
  const ofChecks = options.check ? onlyChecks(whole, options.check) : whole;
  const report = options.team ? onlyTeams(ofChecks, options.team) : ofChecks;
  print(
    REPORT_FORMATS[options.output](
      filteredReport(whole, report, { check: options.check?.join(), team: options.team?.join() }),
    ),
  );
  if (analysis.capture.invalid) throw invalidManifests(analysis.capture.invalid);
  applyGate(options, report.findings, report.notEvaluated);
}
