import type { CoverageDocument } from '@/lib/analysis/report/coverage-document';
import type { Report } from '@/lib/analysis/report/report';
import { caveatsOf, type Exported } from './caveats';
import { coverageCsv, reportCsv } from './csv';
import { printable, printableJson } from './escape';
import { reportMarkdown } from './markdown';
import { reportSarif } from './sarif';
import { reportText } from './text/report';

export const REPORT_FORMATS = {
  text: (report) => [...caveatsOf(report).map(printable), reportText(report)].join('\n'),
  json: (report) => printableJson(report, 2),
  markdown: reportMarkdown,
  sarif: (report) => printableJson(reportSarif(report), 2),
  csv: reportCsv,
} satisfies Record<string, (report: Exported<Report>) => string>;

export const COVERAGE_FORMATS = {
  json: (coverage) => printableJson(coverage),
  csv: coverageCsv,
} satisfies Record<string, (coverage: Exported<CoverageDocument>) => string>;
