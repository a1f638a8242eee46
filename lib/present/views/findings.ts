import { FAMILIES } from '@/lib/analysis/checks/families';
import { findCheck, titleOfCheck } from '@/lib/analysis/checks/registry';
import { SEVERITIES } from '@/lib/analysis/checks/severity';
import { applicationsOf } from '@/lib/analysis/calls/application';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, type Audit, type Finding } from '@/lib/analysis/report/findings';
import { incidentsOf, type Incident } from '@/lib/analysis/report/incidents';
import { groupBy, unique } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/words';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { absentFinding, findingsNear } from './absent-finding';
import { findingRecord, type FindingRecord } from './episodes';
import { applicationsBehind, findingGroups, type FindingGroup } from './finding-rows';
import { summarize } from './finding-summary';
import type { Missing } from './missing';
import {
  checkOrFamily,
  oneOf,
  optionalText,
  searchText,
  subjectName,
  type ParametersOf,
} from './parameters';
import { isMentionedIn, isSoughtResource, readPastedName } from './pasted-name';
import { sourceChangesFor, type SourceChange } from './source-changes';
import { defineView } from './view';

export interface FindingsView extends Omit<Audit, 'findings'> {
  readonly groups: readonly FindingGroup[];
  readonly total: number;
  /** The choices of the filters: the checks, teams and applications that have findings. */
  readonly checks: readonly string[];
  readonly teams: readonly string[];
  readonly applications: readonly string[];
}

export interface FindingView extends Finding {
  readonly title: string;
  readonly sourceChanges: readonly SourceChange[];
}

export interface FindingPageView extends FindingView {
  readonly record?: FindingRecord;
  readonly incident?: Pick<Incident, 'id' | 'title'>;
}

export function findingDetails({ snapshot }: Analysis, finding: Finding): FindingView {
  return {
    ...finding,
    // A requirement's gaps may name thousands of namespaces, and have a page of their own.
    gaps: undefined,
    title: titleOfCheck(finding.check),
    sourceChanges: sourceChangesFor(snapshot, finding),
  };
}

/** A test for the `flag` and `check` filters, which take a check's id or a family. */
export function flagFilter(flag: string | undefined): (finding: Pick<Finding, 'check'>) => boolean {
  if (!flag) return () => true;
  if (Object.hasOwn(FAMILIES, flag)) return ({ check }) => findCheck(check)?.family === flag;
  return ({ check }) => check === flag;
}

export const FINDING_FILTERS = {
  severity: oneOf('severity', SEVERITIES),
  check: checkOrFamily,
  team: optionalText,
  application: optionalText,
  q: searchText,
};

export function filterFindings(
  analysis: Analysis,
  { severity, check, team, application, q = '' }: Partial<ParametersOf<typeof FINDING_FILTERS>>,
): Finding[] {
  const names = applicationsOf(analysis.snapshot).map(({ name }) => name);
  // A mistyped application would otherwise have no findings, and pass.
  if (application && !names.includes(application)) {
    throw new UserError(
      `There is no application "${application}". There are ${listOf(names, 20)}.`,
    );
  }
  const sought = readPastedName(analysis.snapshot, q);
  const mentions = ({ id, message, subjects, resources }: Finding): boolean =>
    resources.some((name) => isSoughtResource(sought, name)) ||
    isMentionedIn(sought, [
      id,
      message,
      ...resources,
      ...subjects.flatMap(({ name, webhook = '' }) => [name, webhook]),
    ]);
  return auditOf(analysis)
    .findings.filter(flagFilter(check))
    .filter((finding) => !team || finding.team === team)
    .filter(
      (each) => !application || applicationsBehind(analysis.snapshot, each).includes(application),
    )
    .filter((finding) => (!severity || finding.severity === severity) && mentions(finding));
}

export const findingsView = defineView({
  parameters: FINDING_FILTERS,
  needsAnyOf: CONFIGURATION_INPUTS,
  build({ analysis }, filters): FindingsView {
    const { findings, notEvaluated, staleAcceptances } = auditOf(analysis);
    return {
      groups: findingGroups(analysis, filterFindings(analysis, filters)),
      total: findings.length,
      checks: unique(findings.map(({ check }) => check)).sort(),
      teams: unique(findings.flatMap(({ team }) => team ?? [])).sort(),
      applications: unique(
        findings.flatMap((each) => applicationsBehind(analysis.snapshot, each)),
      ).sort(),
      notEvaluated: notEvaluated.filter(flagFilter(filters.check)),
      staleAcceptances,
    };
  },
});

export const findingView = defineView({
  parameters: { id: subjectName },
  needsAnyOf: CONFIGURATION_INPUTS,
  build(context, { id }): FindingPageView | Missing {
    const { analysis, history } = context;
    const record = analysis.onsetOf && findingRecord(id, history);
    const finding = auditOf(analysis).findings.find((each) => each.id === id);
    if (finding) {
      const own = incidentsOf(analysis).find(({ findings }) => findings.includes(id));
      return {
        ...findingDetails(analysis, finding),
        record,
        incident: own && { id: own.id, title: own.title },
      };
    }
    return {
      ...absentFinding(id, context),
      record,
      firing: findingsNear(id, analysis).map(summarize),
    };
  },
});

const findingsByResource = memoize((analysis: Analysis) =>
  groupBy(
    auditOf(analysis).findings.flatMap((finding) =>
      finding.resources.map((resource) => ({ resource, finding })),
    ),
    ({ resource }) => resource,
  ),
);

export function findingsOnResource(analysis: Analysis, name: string): Finding[] {
  return (
    findingsByResource(analysis)
      .get(name)
      ?.map(({ finding }) => finding) ?? []
  );
}

const findingsByObject = memoize((analysis: Analysis) =>
  groupBy(
    auditOf(analysis).findings.flatMap((finding) =>
      finding.subjects.map((subject) => ({ subject, finding })),
    ),
    ({ subject }) => `${subject.kind}/${subject.name}`,
  ),
);

/** With `webhook`: those about it, and those about its configuration as a whole. */
export function findingsOnObject(
  analysis: Analysis,
  kind: string,
  name: string,
  webhook?: string,
): Finding[] {
  const all = findingsByObject(analysis).get(`${kind}/${name}`) ?? [];
  const wanted = all.filter(
    ({ subject }) => !webhook || !subject.webhook || subject.webhook === webhook,
  );
  return unique(wanted.map(({ finding }) => finding));
}
