import { isAbsolute, normalize, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check } from '@/lib/analysis/checks/check';
import { CHECKS } from '@/lib/analysis/checks/registry';
import type { Finding } from '@/lib/analysis/report/findings';
import type { Report } from '@/lib/analysis/report/report';
import { version } from '@/package.json';
import { printable } from './escape';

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

function physicalLocationOf({ file, line }: NonNullable<Finding['location']>): object | undefined {
  // Nobody can open these again.
  if (/^(standard input$|\/dev\/|\/proc\/)/.test(file)) return undefined;
  const uri = isAbsolute(file)
    ? pathToFileURL(file).href
    : normalize(file).split(sep).map(encodeURIComponent).join('/');
  return { artifactLocation: { uri }, region: { startLine: line } };
}

function resultOf({
  id,
  check,
  severity,
  message,
  subjects,
  location,
  accepted,
  fix,
}: Finding): object {
  return {
    ruleId: check,
    level: LEVELS[severity],
    message: messageOf(`${message} ${fix.summary}`),
    partialFingerprints: { 'hookscopeFindingId/v1': id },
    locations: [
      {
        physicalLocation: location && physicalLocationOf(location),
        logicalLocations: subjects.map(({ kind, name, webhook }) => ({
          kind: 'resource',
          fullyQualifiedName: [kind, name, webhook].filter(Boolean).join('/'),
        })),
      },
    ],
    suppressions: accepted && [
      { kind: 'external', status: 'accepted', justification: accepted.reason },
    ],
  };
}

export function reportSarif({ findings, notEvaluated }: Report): object {
  return {
    $schema:
      'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Hookscope', version, rules: CHECKS.map(ruleOf) } },
        invocations: [
          {
            executionSuccessful: !notEvaluated.some(({ crashed }) => crashed),
            toolExecutionNotifications: notEvaluated.map(({ check, reason }) => ({
              level: 'warning',
              associatedRule: { id: check },
              message: messageOf(`Not evaluated. ${reason}`),
            })),
          },
        ],
        results: findings.map(resultOf),
      },
    ],
  };
}
