// What the pages export. Each takes its page's parameters, and renders the document that its page shows.
import { coverageDocument } from '@/lib/analysis/report/coverage-document';
import type { Finding } from '@/lib/analysis/report/findings';
import { reportOf, type Report } from '@/lib/analysis/report/report';
import { onlyRequirement, requirementsDocument } from '@/lib/analysis/report/requirements-document';
import { requireKnownTeam } from '@/lib/analysis/report/teams';
import { own } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { listOf } from '@/lib/base/words';
import type { Query } from '@/lib/model/links/links';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { filteredReport, filterOf, type Exported } from '@/lib/present/exports/caveats';
import { FLEET_FORMATS } from '@/lib/present/exports/fleet';
import { COVERAGE_FORMATS, REPORT_FORMATS } from '@/lib/present/exports/formats';
import { REQUIREMENTS_FORMATS } from '@/lib/present/exports/requirements/formats';
import { fleetOf, memberOf } from '@/lib/questions/fleet/fleet';
import { filterFindings, FINDING_FILTERS } from './findings';
import { fleetView, withGuardsNamed } from './fleet';
import { MATRIX_FILTERS, matrixContents } from './matrix-filter';
import { parseParameters, typesFor } from './parameters';
import type { ViewContext } from './view';

/** Whole, or in pieces. */
type Text = string | Generator<string>;

/** Undefined if the document has no such format. */
type Download = (context: ViewContext, query: Query, format: string) => Text | undefined;

/** Commands for a past state may be wrong now. */
export function withoutCommand({ fix, wayOut, ...finding }: Finding): Finding {
  const withheld = 'This is a past state, so no command is offered.';
  return { ...finding, fix: { summary: fix.summary, withheld } };
}

/** The values given for these filters, to name in the export. `all` hides nothing, so it is not named. */
function given({ all, ...query }: Query, filters: object): Query {
  return Object.fromEntries(Object.keys(filters).map((name) => [name, query[name]]));
}

function reportWith(
  { analysis, asOf }: ViewContext,
  findings: readonly Finding[],
  filters: Query,
): Exported<Report> {
  const whole = reportOf(analysis);
  const report = filteredReport(whole, { ...whole, findings }, filters);
  if (!asOf) return report;
  const incidents = report.incidents.map((incident) => ({ ...incident, steps: [] }));
  return { ...report, incidents, findings: findings.map(withoutCommand), asOf };
}

export function exportedFindings(context: ViewContext, query: Query): Exported<Report> {
  if (query.team) requireKnownTeam(query.team, context.analysis);
  const findings = filterFindings(context.analysis, parseParameters(FINDING_FILTERS, query));
  return reportWith(context, findings, given(query, FINDING_FILTERS));
}

const DOWNLOADS: Readonly<Record<string, Download>> = {
  findings: (context, query, format) =>
    own(REPORT_FORMATS, format)?.(exportedFindings(context, query)),
  'matrix-findings'(context, query, format) {
    const { findings } = matrixContents(context.analysis, parseParameters(MATRIX_FILTERS, query));
    const report = reportWith(context, findings, given(query, MATRIX_FILTERS));
    return own(REPORT_FORMATS, format)?.(report);
  },
  coverage({ analysis, asOf }, query, format) {
    const { namespace } = query;
    const filters = parseParameters(MATRIX_FILTERS, query);
    const { resources } = matrixContents(analysis, filters);
    const rows = { resources, namespace, types: typesFor(filters.type) };
    const filter = filterOf({ ...given(query, MATRIX_FILTERS), namespace });
    const render = own(COVERAGE_FORMATS, format);
    return render?.({ ...coverageDocument(analysis.snapshot, rows), filter, asOf });
  },
  requirements({ analysis, asOf }, { name }, format) {
    const all = requirementsDocument(analysis);
    const chosen = name ? onlyRequirement(all, name) : all;
    return own(REQUIREMENTS_FORMATS, format)?.({ ...chosen, filter: filterOf({ name }), asOf });
  },
  fleet(context, query, format) {
    const { baseline, q } = parseParameters(fleetView.parameters, query);
    const fleet = withGuardsNamed(fleetOf(context.fleet.map(memberOf), baseline), q);
    return own(FLEET_FORMATS, format)?.({ ...fleet, filter: filterOf({ q }) });
  },
};

export function renderDownload(
  context: ViewContext,
  document: string,
  format: string,
  query: Query,
): Text {
  const download = own(DOWNLOADS, document);
  if (!download) {
    const names = listOf(Object.keys(DOWNLOADS), Infinity);
    throw new UserError(`There is no document "${document}". There are ${names}.`);
  }
  // The fleet says for itself which of its clusters cannot be read.
  if (document !== 'fleet') requireInputs(context.analysis.snapshot, CONFIGURATION_INPUTS);
  const body = download(context, query, format);
  if (body === undefined) throw new UserError(`${document} cannot be exported as "${format}".`);
  return body;
}
