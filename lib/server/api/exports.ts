import { own } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { COVERAGE_FORMATS, REPORT_FORMATS } from '@/lib/present/exports/formats';
import type { Query } from '@/lib/model/links/links';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { coverageDocument } from '@/lib/analysis/report/coverage-document';
import type { Finding } from '@/lib/analysis/report/findings';
import { reportOf } from '@/lib/analysis/report/report';
import { filterFindings } from '@/lib/present/views/findings';
import { filterResources, typesFor } from '@/lib/present/views/matrix-filter';
import { configurationKind } from '@/lib/model/snapshot/snapshot';
import { download } from './respond';

const FILE_TYPES: Readonly<Record<string, readonly [contentType: string, extension: string]>> = {
  text: ['text/plain', 'txt'],
  json: ['application/json', 'json'],
  markdown: ['text/markdown', 'md'],
  sarif: ['application/sarif+json', 'sarif'],
  csv: ['text/csv', 'csv'],
};

/** The findings behind the rows that the matrix lists under these filters. */
function matrixFindings(analysis: Analysis, query: Query): Finding[] {
  const listed = new Set(filterResources(analysis, query).map(({ name }) => name));
  const kinds: string[] = ['CustomResourceDefinition', ...typesFor(query).map(configurationKind)];
  return filterFindings(analysis, { check: query.flag })
    .filter(({ subjects }) => subjects.some(({ kind }) => kinds.includes(kind)))
    .filter(
      ({ resources }) => !(query.q || query.group) || resources.some((name) => listed.has(name)),
    );
}

function render(analysis: Analysis, query: Query, format: string): string | undefined {
  const { document = 'findings', namespace } = query;
  const report = (findings: Finding[]): string | undefined =>
    own(REPORT_FORMATS, format)?.({ ...reportOf(analysis), findings });
  switch (document) {
    case 'findings':
      return report(filterFindings(analysis, query));
    case 'matrix-findings':
      return report(matrixFindings(analysis, query));
    case 'coverage': {
      const resources = filterResources(analysis, query);
      const filter = { resources, namespace, types: typesFor(query) };
      return own(COVERAGE_FORMATS, format)?.(coverageDocument(analysis.snapshot, filter));
    }
    default:
      throw new UserError(
        `There is no document "${document}". Use findings, matrix-findings or coverage.`,
      );
  }
}

export function exportFile(analysis: Analysis, query: Query): Response {
  const { document = 'findings', format = 'json' } = query;
  const body = render(analysis, query, format);
  const [contentType, extension] = own(FILE_TYPES, format) ?? [];
  if (body === undefined || !contentType) {
    throw new UserError(`${document} cannot be exported as "${format}".`);
  }
  return download(
    body,
    contentType,
    `hookscope-${analysis.snapshot.cluster.id}-${document}.${extension}`,
  );
}
