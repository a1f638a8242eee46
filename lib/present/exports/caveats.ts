// What a reader must know before trusting an export, which travels without the page's banners.
import type { Report } from '@/lib/analysis/report/report';
import { SEVERITIES, type Severity } from '@/lib/analysis/checks/severity';
import type { Envelope, Settings } from '@/lib/analysis/report/analysis';
import { fullTime } from '@/lib/base/time';
import { listOf, sentences } from '@/lib/base/words';
import type { Query } from '@/lib/model/links/links';
import type { AsOf } from '@/lib/questions/changes/history';
import { countBySeverity } from './wording';

export interface ExportFilter {
  readonly parameters: Readonly<Record<string, string>>;
  /** The findings that it leaves out, other than accepted ones. */
  readonly omitted?: Readonly<Record<Severity, number>>;
}

export type Exported<Document> = Document & {
  readonly filter?: ExportFilter;
  readonly asOf?: AsOf;
};

/** Nothing, if no parameter is set. */
export function filterOf(query: Query): ExportFilter | undefined {
  const set = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return set.length > 0 ? { parameters: Object.fromEntries(set) } : undefined;
}

/** A part of a report, with the filter that chose it. */
export function filteredReport(whole: Report, part: Report, query: Query): Exported<Report> {
  const filter = filterOf(query);
  if (!filter) return part;
  const kept = new Set(part.findings);
  const omitted = countBySeverity(whole.findings.filter((finding) => !kept.has(finding)));
  return { ...part, filter: { ...filter, omitted } };
}

function describeStaleness({ inputs }: Envelope): string | undefined {
  const stale = inputs.filter(({ staleSince }) => staleSince);
  const [since] = stale.map(({ staleSince }) => staleSince).sort();
  const names = listOf(
    stale.map(({ resource }) => resource),
    3,
  );
  return (
    since &&
    `Stale: this is the last known state. Hookscope has not been able to read ${names} since ${since}.`
  );
}

export function describeFilter({ parameters, omitted }: ExportFilter): string {
  const terms = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
  const counts = omitted && SEVERITIES.map((severity) => `${omitted[severity]} ${severity}`);
  return `Filtered by ${listOf(terms, Infinity)}.${counts ? ` Left out: ${counts.join(', ')}.` : ''}`;
}

export function describeConfigError({
  configError,
}: Pick<Settings, 'configError'>): string | undefined {
  return (
    configError && `hookscope.yaml was rejected, so its last good version is in use. ${configError}`
  );
}

function describePast({ time, eventsSampled }: AsOf): string {
  return sentences(
    `This is the past: ${fullTime(time)}.`,
    eventsSampled && 'Only a sample of its Events was kept, so counts may fall short.',
  );
}

export function caveatsOf(document: Exported<Envelope & Pick<Settings, 'configError'>>): string[] {
  const { filter, asOf } = document;
  return [
    asOf && describePast(asOf),
    describeStaleness(document),
    describeConfigError(document),
    filter && describeFilter(filter),
  ].filter((each) => each !== undefined);
}
