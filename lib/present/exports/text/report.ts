import type { Report, ReportedIncident } from '@/lib/analysis/report/report';
import { count, sentences } from '@/lib/base/words';
import {
  closingSections,
  describeCounts,
  describeSource,
  describeUnevaluatedCount,
  describeVerdictItem,
} from '@/lib/present/exports/wording';
import { findingLines, fixLines } from './findings';
import { render, section, sections, type Lines } from './layout';

/** The safest step that lets requests through, unless a filter hides all the incident's findings. */
function mitigationLines({ title, steps, findings }: ReportedIncident, report: Report): Lines {
  const step = steps.find(({ action }) => action !== 'cure' && action !== 'undo');
  const isShown = report.findings.some(({ id }) => findings.includes(id));
  return step && isShown ? section(`MITIGATE ${title}`, fixLines(step)) : [];
}

export function reportText(report: Report): string {
  const counts = `${count(report.webhooks.length, 'webhook')}: ${describeCounts(report.findings)}.`;
  return render([
    `Audit of ${describeSource(report.cluster)}`,
    ...report.verdict.items.map(
      (item) =>
        `${item.severity === 'critical' ? 'FAILING' : 'WARNING'}: ${describeVerdictItem(item, report)}`,
    ),
    report.verdict.message || false,
    ...report.incidents.flatMap((each) => mitigationLines(each, report)),
    ...report.findings.flatMap(findingLines),
    ...sections(closingSections(report)),
    '',
    sentences(counts, describeUnevaluatedCount(report)),
  ]);
}
