// The first screen of a Markdown report. Each of its lists has a limit, however large the cluster is.
import { titleOfCheck } from '@/lib/analysis/checks/registry';
import { callsForAction, SEVERITIES } from '@/lib/analysis/checks/severity';
import type { Finding } from '@/lib/analysis/report/findings';
import type { Report } from '@/lib/analysis/report/report';
import { groupBy } from '@/lib/base/collections';
import { capitalize, count, listOf, sentences } from '@/lib/base/words';
import type { Exported } from './caveats';
import { markdownText } from './escape';
import {
  countBySeverity,
  describeCounts,
  describeUnevaluatedCount,
  describeVerdictItem,
} from './wording';

const MAX_VERDICTS = 3;
const MAX_TEAMS = 6;
const MAX_TITLES = 10;

const VERDICTS = {
  failing: 'Requests are failing.',
  degraded: 'Admission is degraded.',
  calm: 'Nothing is seen to fail.',
  unknown: 'It is not known whether requests are failing.',
};

export function subjectNames(findings: readonly Finding[]): string[] {
  return findings.flatMap(({ id, subjects: [first] }) => first?.webhook ?? first?.name ?? id);
}

function limited(lines: readonly string[], limit: number): string {
  const rest = lines.length - limit;
  return [...lines.slice(0, limit), ...(rest > 0 ? [`And ${rest} more, below.`] : [])]
    .map((line) => `- ${line}`)
    .join('\n');
}

/** Findings come worst first, so their teams do too. */
function teamTable(findings: readonly Finding[]): string | undefined {
  if (!findings.some(({ team }) => team)) return undefined;
  const teams: [string, Finding[]][] = [...groupBy(findings, ({ team }) => team ?? 'No team')];
  if (teams.length > MAX_TEAMS) {
    const rest = teams.splice(MAX_TEAMS - 1);
    teams.push([`${rest.length} others`, rest.flatMap(([, own]) => own)]);
  }
  return [
    ['Team', ...SEVERITIES.map(capitalize)],
    ['---', ...SEVERITIES.map(() => '--:')],
    ...teams.map(([name, own]) => [
      markdownText(name),
      ...SEVERITIES.map((severity) => countBySeverity(own)[severity]),
    ]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function titleLines(findings: readonly Finding[]): string[] {
  const groups = groupBy(
    findings.filter(callsForAction),
    ({ severity, check }) => severity + check,
  );
  return [...groups.values()].map((alike) => {
    const title =
      titleOfCheck(alike[0].check) + (alike.length > 1 ? `, ${alike.length} times` : '');
    const text = markdownText(`${title}: ${listOf(subjectNames(alike), 3)}`);
    return `**${capitalize(alike[0].severity)}.** ${text}`;
  });
}

export function summaryBlocks(report: Exported<Report>): (string | undefined)[] {
  const { verdict, findings, invalid = [], filter } = report;

  return [
    sentences(
      `**${VERDICTS[verdict.state]}**`,
      filter && 'This is said of the whole cluster.',
      markdownText(verdict.message),
    ),
    limited(
      verdict.items.map((item) => markdownText(describeVerdictItem(item, report))),
      MAX_VERDICTS,
    ),
    sentences(
      `${describeCounts(findings)}${filter ? ' match the filter' : ''}.`,
      describeUnevaluatedCount(report),
      invalid.length > 0 && `${count(invalid.length, 'manifest')} invalid, and not audited.`,
    ),
    teamTable(findings.filter(({ accepted }) => !accepted)),
    limited(titleLines(findings), MAX_TITLES),
  ];
}
