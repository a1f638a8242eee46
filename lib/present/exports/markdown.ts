import { titleOfCheck } from '@/lib/analysis/checks/registry';
import type { Finding } from '@/lib/analysis/report/findings';
import type { Report } from '@/lib/analysis/report/report';
import { capitalize, listOf, sentences } from '@/lib/base/words';
import type { Diff } from '@/lib/questions/diff/diff';
import type { VersionRemoval } from '@/lib/questions/versions/removal';
import type { WhatIfDiff } from '@/lib/questions/what-if/what-if';
import { caveatsOf, type Exported } from './caveats';
import { markdownBlock, markdownLink, markdownText } from './escape';
import { bullets, render, section, sections, warnings, type Blocks } from './markdown-blocks';
import { subjectNames, summaryBlocks } from './markdown-summary';
import { removalPoints, removalTitle } from './version-removal';
import { whatIfDiffSections } from './what-if';
import {
  closingSections,
  describeAcceptance,
  describeDiff,
  describeSides,
  describeSource,
  laterSections,
  newAndWorse,
  newsSections,
} from './wording';

function teamLine({ team, contact }: Finding): string | undefined {
  return (
    team &&
    sentences(`**Team.** ${markdownText(team)}`, contact && `(${markdownLink('contact', contact)})`)
  );
}

function commandBlocks({ run, undo }: { run: string; undo?: string }): Blocks {
  return [markdownBlock(run, 'sh'), ...(undo ? ['To undo:', markdownBlock(undo, 'sh')] : [])];
}

function findingBlocks(finding: Finding): Blocks {
  const { id, severity, message, evidence, fix, accepted, location, link, runbook } = finding;
  const title = markdownText(`${titleOfCheck(finding.check)}: ${listOf(subjectNames([finding]))}`);
  const advice = sentences(fix.summary, fix.withheld, fix.risk, fix.revertedBy);
  return [
    `### ${capitalize(accepted ? 'accepted' : severity)}. ${title}`,
    markdownText(message),
    teamLine(finding),
    accepted && markdownText(describeAcceptance(accepted)),
    bullets([
      ...evidence.map(({ field, value }) => `${field}: ${value}`),
      ...(location ? [`${location.file}:${location.line}`] : []),
      `Finding id: ${id}`,
    ]),
    `**Fix.** ${markdownText(advice)}`,
    ...(fix.commands ?? []).flatMap(commandBlocks),
    fix.snippet && markdownBlock(fix.snippet.text, 'yaml'),
    runbook && markdownLink('Runbook', runbook),
    link.startsWith('http') ? markdownLink('Open in Hookscope', link) : undefined,
  ];
}

export function reportMarkdown(report: Exported<Report>): string {
  return render([
    `# Webhook audit of ${markdownText(describeSource(report.cluster))}`,
    ...warnings(caveatsOf(report)),
    ...summaryBlocks(report),
    report.findings.length > 0 ? '## Findings' : undefined,
    ...report.findings.flatMap(findingBlocks),
    ...sections(closingSections(report)),
  ]);
}

function removalBlocks(removal: VersionRemoval): Blocks {
  const { crd, version, steps } = removal;
  return [
    ...section(markdownText(removalTitle(removal, `${version} of ${crd}`)), removalPoints(removal)),
    ...steps.flatMap(({ title, detail, ifSkipped, commands }, index) => [
      `### ${index + 1}. ${markdownText(title)}`,
      markdownText(detail),
      ifSkipped && `**If skipped.** ${markdownText(ifSkipped)}`,
      ...commands.flatMap(commandBlocks),
    ]),
  ];
}

export function diffMarkdown(diff: Diff): string {
  return render([
    `# Webhook changes ${markdownText(describeSides(diff))}`,
    ...warnings([...caveatsOf(diff), ...diff.notes]),
    `${describeDiff(diff)}.`,
    ...diff.refusedRemovals.flatMap(removalBlocks),
    ...sections(newsSections(diff)),
    ...newAndWorse(diff.findings.new).flatMap(({ title, findings }) => [
      `## ${title}`,
      ...findings.flatMap(findingBlocks),
    ]),
    ...sections(laterSections(diff)),
  ]);
}

export function whatIfMarkdown(result: WhatIfDiff): string {
  return render([
    `# What if, on ${markdownText(describeSource(result.cluster))}`,
    markdownText(result.whatIf.message),
    ...(result.whatIf.version ? removalBlocks(result.whatIf.version) : []),
    ...sections(whatIfDiffSections(result)),
  ]);
}
