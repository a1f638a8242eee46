import type { CoverageDocument } from '@/lib/analysis/report/coverage-document';
import type { Report } from '@/lib/analysis/report/report';
import { caveatsOf, type Exported } from './caveats';
import { coverageCsv, reportCsv } from './csv';
import { escapeControlsInJson, printable, printableJson } from './escape';
import { reportMarkdown } from './markdown';
import { sarifOf } from './sarif';
import { reportText } from './text/report';

export const REPORT_FORMATS = {
  text: (report) => [...caveatsOf(report).map(printable), reportText(report)].join('\n'),
  json: (report) => printableJson(report, 2),
  markdown: reportMarkdown,
  sarif: (report) => sarifOf([report]),
  csv: reportCsv,
} satisfies Record<string, (report: Exported<Report>) => string>;

function* coverageJson({ rows, ...rest }: Exported<CoverageDocument>): Generator<string> {
  const jsonOf = (value: object): string => escapeControlsInJson(JSON.stringify(value));
  yield `${jsonOf(rest).slice(0, -1)},"rows":[`;
  for (const [index, row] of rows.entries()) yield (index > 0 ? ',' : '') + jsonOf(row);
  yield ']}\n';
}

/** These come in pieces, because under a policy engine the whole text is hundreds of megabytes. */
export const COVERAGE_FORMATS = {
  json: coverageJson,
  csv: coverageCsv,
} satisfies Record<string, (coverage: Exported<CoverageDocument>) => Generator<string>>;
