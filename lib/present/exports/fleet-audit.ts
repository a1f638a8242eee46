// The reports of several clusters, as one result.
import type { Report } from '@/lib/analysis/report/report';
import { count, sentences } from '@/lib/base/words';
import type { Exported } from './caveats';
import { printableJson } from './escape';
import { REPORT_FORMATS } from './formats';
import { bullets } from './markdown-blocks';
import { sarifOf } from './sarif';
import { indent, render } from './text/layout';
import { describeCounts, describeUnevaluatedCount } from './wording';

export interface ClusterAudit {
  readonly report: Exported<Report>;
  /** Why the cluster could not be read. Its report then proves nothing. */
  readonly problem?: string;
}

function summaryLines(audits: readonly ClusterAudit[]): string[] {
  return audits.map(({ report, problem }) => {
    const counts = sentences(
      `${describeCounts(report.findings)}.`,
      describeUnevaluatedCount(report),
    );
    return `${report.cluster.id}: ${problem ? `NOT AUDITED. ${problem}` : counts}`;
  });
}

function reportsOf(audits: readonly ClusterAudit[]): Exported<Report>[] {
  return audits.filter(({ problem }) => !problem).map(({ report }) => report);
}

/** One line says that a cluster was not read, in place of one for each check. */
function brief({ report, problem }: ClusterAudit): Exported<Report> {
  if (!problem) return report;
  return {
    ...report,
    findings: [],
    notEvaluated: [{ check: '', reason: `The cluster could not be read. ${problem}` }],
  };
}

export const FLEET_AUDIT_FORMATS: Record<
  keyof typeof REPORT_FORMATS,
  (audits: readonly ClusterAudit[]) => string
> = {
  text: (audits) =>
    [
      ...reportsOf(audits).map(REPORT_FORMATS.text),
      render([`Audit of ${count(audits.length, 'cluster')}`, ...indent(summaryLines(audits))]),
    ].join('\n'),
  json: (audits) =>
    printableJson(
      {
        schemaVersion: 1,
        unreadable: audits.flatMap(({ report, problem }) =>
          problem ? { cluster: report.cluster.id, message: problem } : [],
        ),
        reports: reportsOf(audits),
      },
      2,
    ),
  markdown: (audits) =>
    [
      `# Webhook audit of ${count(audits.length, 'cluster')}\n`,
      `${bullets(summaryLines(audits))}\n`,
      ...reportsOf(audits).map(REPORT_FORMATS.markdown),
    ].join('\n'),
  // One run for all clusters, because GitHub takes only 20 in a file.
  sarif: (audits) =>
    sarifOf(audits.map(brief), {
      isInFleet: true,
      wereAllRead: audits.every(({ problem }) => !problem),
    }),
  csv: (audits) =>
    audits
      .map((audit) => REPORT_FORMATS.csv(brief(audit)))
      .map((csv, index) => (index === 0 ? csv : csv.slice(csv.indexOf('\n') + 1)))
      .join(''),
};
