// SARIF as GitHub's code scanning reads it, which is stricter than the schema.
import { createHash } from 'node:crypto';
import { isAbsolute, normalize, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check } from '@/lib/analysis/checks/check';
import { CHECKS } from '@/lib/analysis/checks/registry';
import type { Finding } from '@/lib/analysis/report/findings';
import type { Report } from '@/lib/analysis/report/report';
import { version } from '@/package.json';
import { caveatsOf, type Exported } from './caveats';
import { printable, printableJson } from './escape';
import { describeAcceptance } from './wording';

const LEVELS = { critical: 'error', warning: 'warning', info: 'note' } as const;

/** In a SARIF message, brackets make a link and braces a placeholder. */
function messageOf(text: string): { text: string } {
  return {
    text: printable(text)
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}

function ruleOf({ id, title, family, runbook }: Check): object {
  return {
    id,
    shortDescription: { text: title },
    fullDescription: messageOf(runbook.meaning),
    help: messageOf(`${runbook.impact} ${runbook.mitigation}`),
    properties: { tags: [family] },
  };
}

/** Standard input and pipes, whose paths a SARIF viewer cannot open. */
const PIPE = /^(standard input$|\/dev\/|\/proc\/)/;

function uriOf(segments: readonly string[]): string {
  return segments.map(encodeURIComponent).join('/');
}

/** One result with no URI fails a whole upload, so an object that has no file is given a path. */
function physicalLocationOf({ location, subjects: [subject] }: Finding, cluster: string): object {
  if (!location || PIPE.test(location.file)) {
    const uri = uriOf(['kubernetes', cluster, ...(subject ? [subject.kind, subject.name] : [])]);
    return { artifactLocation: { uri }, region: { startLine: 1 } };
  }
  const { file, line } = location;
  const uri = isAbsolute(file) ? pathToFileURL(file).href : uriOf(normalize(file).split(sep));
  return { artifactLocation: { uri }, region: { startLine: line } };
}

/** In a fleet, the same finding in two clusters is two alerts. */
function resultOf(finding: Finding, cluster: string, isInFleet: boolean): object {
  const { id, check, severity, message, subjects, fix, team, contact } = finding;
  const where = isInFleet ? `In ${cluster}: ` : '';
  return {
    ruleId: check,
    level: LEVELS[severity],
    message: messageOf(`${where}${message} ${fix.summary}`),
    properties: team && { team, contact },
    partialFingerprints: {
      'hookscopeFindingId/v1': id,
      // The only one that GitHub tells alerts apart by.
      primaryLocationLineHash: `${createHash('sha256')
        .update(where + id)
        .digest('hex')
        .slice(0, 16)}:1`,
    },
    locations: [
      {
        physicalLocation: physicalLocationOf(finding, cluster),
        logicalLocations: subjects.map(({ kind, name, webhook }) => ({
          kind: 'resource',
          fullyQualifiedName: [kind, name, webhook].filter(Boolean).join('/'),
        })),
      },
    ],
  };
}

function notificationsOf(report: Exported<Report>, isInFleet: boolean): object[] {
  const notify = (level: string, text: string, check?: string): object => ({
    level,
    associatedRule: check ? { id: check } : undefined,
    message: messageOf(isInFleet ? `In ${report.cluster.id}: ${text}` : text),
  });
  return [
    ...caveatsOf(report).map((caveat) => notify('warning', caveat)),
    ...report.notEvaluated.map(({ check, reason }) =>
      notify('warning', `Not evaluated. ${reason}`, check),
    ),
    ...report.findings.flatMap(({ id, check, accepted }) =>
      accepted ? notify('note', `${id} is firing. ${describeAcceptance(accepted)}`, check) : [],
    ),
  ];
}

export function sarifOf(
  reports: readonly Exported<Report>[],
  { isInFleet = false, wereAllRead = true } = {},
): string {
  const hasCrashed = reports.some(({ notEvaluated }) =>
    notEvaluated.some(({ crashed }) => crashed),
  );
  const log = {
    $schema:
      'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Hookscope', version, rules: CHECKS.map(ruleOf) } },
        invocations: [
          {
            executionSuccessful: wereAllRead && !hasCrashed,
            toolExecutionNotifications: reports.flatMap((report) =>
              notificationsOf(report, isInFleet),
            ),
          },
        ],
        // GitHub ignores `suppressions`, so an accepted finding is only a notification.
        results: reports.flatMap(({ cluster, findings }) =>
          findings
            .filter(({ accepted }) => !accepted)
            .map((each) => resultOf(each, cluster.id, isInFleet)),
        ),
      },
    ],
  };
  return printableJson(log, 2);
}
