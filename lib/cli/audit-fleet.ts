import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Report } from '@/lib/analysis/report/report';
import { knownTeams, requireTeamAmong } from '@/lib/analysis/report/teams';
import { unique } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { count } from '@/lib/base/words';
import type { Exported } from '@/lib/present/exports/caveats';
import { FLEET_AUDIT_FORMATS } from '@/lib/present/exports/fleet-audit';
import { applyGate, type GateOptions } from './gate';
import { print } from './output';
import { readFleet } from './read-fleet';
import { openSources, type SourceOptions } from './source-options';

interface Options extends SourceOptions, GateOptions {
  readonly output: keyof typeof FLEET_AUDIT_FORMATS;
  readonly team?: readonly string[];
}

/** `audit --all-contexts`. A cluster that cannot be read fails the gate, once the rest are printed. */
export async function auditFleet(
  options: Options,
  reportFor: (analysis: Analysis) => Exported<Report>,
): Promise<void> {
  const sources = await openSources(options);
  const audits = await readFleet(sources, options, (analysis, problem) => ({
    report: reportFor(analysis),
    problem,
    teams: knownTeams(analysis),
  }));
  const unread = audits.flatMap(({ report, problem }) =>
    problem ? `${report.cluster.id}: ${problem}` : [],
  );
  // A team need not be in every cluster, and may be in only those that were not read.
  const teams = unique(audits.flatMap((each) => each.teams));
  if (unread.length === 0) options.team?.forEach((team) => requireTeamAmong(team, teams));
  print(FLEET_AUDIT_FORMATS[options.output](audits));
  if (unread.length > 0) {
    const lead = `${unread.length} of ${count(audits.length, 'cluster')} could not be read.`;
    throw new UserError([lead, ...unread].join('\n'));
  }
  applyGate(
    options,
    audits.flatMap(({ report }) => report.findings),
    audits.flatMap(({ report: { cluster, notEvaluated } }) =>
      notEvaluated.map((each) => ({ ...each, reason: `In ${cluster.id}: ${each.reason}` })),
    ),
  );
}
