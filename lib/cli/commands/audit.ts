import { Command } from 'commander';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Report } from '@/lib/analysis/report/report';
import { UserError } from '@/lib/base/errors';
import { listOf, nearMatches } from '@/lib/base/words';
import { applyGate, withGateOptions, type GateOptions } from '@/lib/cli/gate';
import { outputOption, print } from '@/lib/cli/output';
import { openAnalysis } from '@/lib/cli/read-analysis';
import { collect, withSourceOptions, type SourceOptions } from '@/lib/cli/source-options';
import { observeOption } from '@/lib/cli/traffic-options';
import type { Exported } from '@/lib/present/exports/caveats';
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
    .option('--all-contexts', 'audit every context of the kubeconfig')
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

/** Loads the checks. The function that it returns builds the report that `--check` and `--team` ask for. */
async function loadReporter({
  check,
  team,
}: AuditOptions): Promise<(analysis: Analysis) => Exported<Report>> {
  const [{ onlyChecks, onlyTeams, reportOf }, { filteredReport }] = await Promise.all([
    import('@/lib/analysis/report/report'),
    import('@/lib/present/exports/caveats'),
  ]);
  return (analysis) => {
    const whole = reportOf(analysis);
    const ofChecks = check ? onlyChecks(whole, check) : whole;
    const report = team ? onlyTeams(ofChecks, team) : ofChecks;
    return filteredReport(whole, report, { check: check?.join(), team: team?.join() });
  };
}

async function audit(options: AuditOptions): Promise<void> {
  if (options.check) await requireKnownChecks(options.check);
  if (options.allContexts) {
    const { auditFleet } = await import('@/lib/cli/audit-fleet');
    return auditFleet(options, await loadReporter(options));
  }
  const read = await openAnalysis({ ...options, keepGoing: true, skipSchemas: true });
  // The checks load while the cluster answers.
  const [analysis, reportFor, { REPORT_FORMATS }, { requireKnownTeam }] = await Promise.all([
    read(),
    loadReporter(options),
    import('@/lib/present/exports/formats'),
    import('@/lib/analysis/report/teams'),
  ]);
  for (const team of options.team ?? []) requireKnownTeam(team, analysis);
  const report = reportFor(analysis);
  print(REPORT_FORMATS[options.output](report));
  if (analysis.capture.invalid) throw invalidManifests(analysis.capture.invalid);
  applyGate(options, report.findings, report.notEvaluated);
}
