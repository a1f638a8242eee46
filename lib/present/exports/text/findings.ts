import { callsForAction } from '@/lib/analysis/checks/severity';
import { describeAcceptance } from '@/lib/present/exports/wording';
import type { Fix } from '@/lib/analysis/fixes/fix';
import type { Finding } from '@/lib/analysis/report/findings';
import { indent, labelled, type Lines } from './layout';

export function fixLines({
  summary,
  commands = [],
  withheld,
  risk,
  revertedBy,
  snippet,
}: Fix): Lines {
  return [
    ...labelled('Fix', summary),
    ...commands.flatMap(({ run, undo }) => [...labelled('Run', run), ...labelled('Undo', undo)]),
    ...labelled('Risk', risk),
    ...labelled('Note', withheld && `No command is offered. ${withheld}`),
    ...labelled('Note', revertedBy),
    ...labelled('Paste', snippet && `# ${snippet.title}\n${snippet.text}`),
  ];
}

/** Information and accepted findings get two lines. The others get their fix too. */
export function findingLines(finding: Finding): Lines {
  const { id, severity, message, accepted, location, runbook, fix, failures, wayOut } = finding;
  const [latest] = failures?.blocked ?? [];
  const [leastRisky] = wayOut ?? [];
  return [
    '',
    `${(accepted ? 'accepted' : severity).toUpperCase()} ${id}`,
    ...indent([
      message,
      accepted && describeAcceptance(accepted),
      ...labelled('At', location && `${location.file}:${location.line}`),
      ...labelled('Seen', latest && `${latest.reporter || 'An Event'} wrote: "${latest.quote}"`),
      ...(callsForAction(finding) ? fixLines(fix) : []),
      ...(leastRisky
        ? fixLines({ ...leastRisky, summary: `Meanwhile: ${leastRisky.summary}` })
        : []),
      ...labelled('See', runbook),
    ]),
  ];
}
