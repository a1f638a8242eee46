import { isCatchAll } from '@/lib/analysis/admission/candidates';
import type { Guard } from '@/lib/analysis/admission/guards';
import { isPolicy } from '@/lib/analysis/calls/callee';
import { namedResources } from '@/lib/analysis/checks/subjects';
import { cellsIn, isCall, reachOf, type Cell } from '@/lib/analysis/coverage/coverage';
import { applicationOf, applicationOfCallee } from '@/lib/analysis/calls/application';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { auditOf, type Finding } from '@/lib/analysis/report/findings';
import { unique } from '@/lib/base/collections';
import { memoize, memoizeRecent } from '@/lib/base/memoize';
import {
  backendName,
  type ApiResource,
  type Snapshot,
  type WebhookType,
} from '@/lib/model/snapshot/snapshot';
import { filterFindings, findingsOnResource, flagFilter } from './findings';
import {
  checkOrFamily,
  optionalText,
  searchText,
  toggle,
  webhookType,
  type ParametersOf,
} from './parameters';
import { isMentionedIn, isSoughtResource, readPastedName } from './pasted-name';

export const MATRIX_FILTERS = {
  q: searchText,
  group: optionalText,
  application: optionalText,
  type: webhookType,
  flag: checkOrFamily,
  all: toggle,
};

export type MatrixFilters = ParametersOf<typeof MATRIX_FILTERS>;

type Subject = Guard['subject'];

/** Each name that a webhook or policy can be looked up by. */
function namesOf(snapshot: Snapshot, guard: Subject): string[] {
  const names = isPolicy(guard)
    ? [guard.name]
    : [guard.webhook, guard.configuration, backendName(guard.backend)];
  return [...names, applicationOfCallee(snapshot, guard).name];
}

const policiesAmong = memoize((entries: Cell['policies']) => {
  const found = { namers: [] as Subject[], catchAlls: [] as Subject[] };
  for (const { policy } of entries.filter(isCall)) {
    found[policy.rules.some(isCatchAll) ? 'catchAlls' : 'namers'].push(policy);
  }
  return found;
});

/** For each resource, the guards whose rules name it, and the catch-alls that cover it. */
const guardsIn = memoizeRecent((snapshot: Snapshot) => {
  const guards = new Map(
    snapshot.resources.map((api) => [
      api,
      { namers: [] as Subject[][], catchAlls: [] as Subject[][] },
    ]),
  );
  for (const webhook of snapshot.webhooks) {
    const guard = [webhook];
    for (const api of namedResources(snapshot, webhook)) guards.get(api)?.namers.push(guard);
    if (!webhook.rules.some(isCatchAll)) continue;
    for (const api of unique(reachOf(snapshot, webhook).map(({ cell }) => cell.target.api))) {
      guards.get(api)?.catchAlls.push(guard);
    }
  }
  for (const [api, { namers, catchAlls }] of guards) {
    const found = unique(cellsIn(snapshot, api).map(({ policies }) => policiesAmong(policies)));
    namers.push(...found.map((each) => each.namers).filter(({ length }) => length > 0));
    catchAlls.push(...found.map((each) => each.catchAlls));
  }
  return guards;
});

function guardsOn(
  snapshot: Snapshot,
  api: ApiResource,
  part: 'namers' | 'catchAlls',
  type?: WebhookType,
): Subject[] {
  const guards = guardsIn(snapshot).get(api)?.[part].flat() ?? [];
  return guards.filter((guard) => !type || guard.type === type);
}

/** A catch-all brings every row, so a part of its name counts only if nothing else fits. */
function searchResources(snapshot: Snapshot, { q, type }: MatrixFilters): ApiResource[] {
  const sought = readPastedName(snapshot, q);
  const namesOn = (api: ApiResource, part: 'namers' | 'catchAlls'): string[] =>
    guardsOn(snapshot, api, part, type).flatMap((guard) => namesOf(snapshot, guard));
  const found = snapshot.resources.filter(
    (api) =>
      isSoughtResource(sought, api.name) ||
      namesOn(api, 'catchAlls').includes(sought.text) ||
      isMentionedIn(sought, [
        api.name,
        api.kind,
        ...api.shortNames,
        ...(api.conversion ? [backendName(api.conversion)] : []),
        ...namesOn(api, 'namers'),
      ]),
  );
  if (found.length > 0) return found;
  return snapshot.resources.filter((api) => isMentionedIn(sought, namesOn(api, 'catchAlls')));
}

function applicationsOn(snapshot: Snapshot, api: ApiResource): string[] {
  const { namers = [], catchAlls = [] } = guardsIn(snapshot).get(api) ?? {};
  const converter = api.conversion ? [applicationOf(snapshot, api.conversion).name] : [];
  return [
    ...converter,
    ...[...namers, ...catchAlls].flat().map((guard) => applicationOfCallee(snapshot, guard).name),
  ];
}

const hasRow = (snapshot: Snapshot, api: ApiResource): boolean => cellsIn(snapshot, api).length > 0;

/** The resources that the matrix lists. A search looks among all of them, guarded or not. */
function filterResources(analysis: Analysis, filters: MatrixFilters): ApiResource[] {
  const { snapshot } = analysis;
  const { q, group, application, type, flag, all } = filters;
  const isFlagged = flagFilter(flag);

  return (q ? searchResources(snapshot, filters) : snapshot.resources).filter((api) => {
    if (group && group !== (api.group || 'core')) return false;
    if (!hasRow(snapshot, api)) return false;
    if (application && !applicationsOn(snapshot, api).includes(application)) return false;
    const findings = findingsOnResource(analysis, api.name);
    if (flag) return findings.some(isFlagged);
    if (q || all || application || findings.length > 0 || api.conversion) return true;
    return guardsOn(snapshot, api, 'namers', type).length > 0;
  });
}

/** The findings under a flag that no row can show, such as those of a webhook with dead rules. */
function findingsWithoutRow(analysis: Analysis, { flag, q }: MatrixFilters): Finding[] {
  if (!flag) return [];
  const { snapshot } = analysis;
  const rows = new Set(
    snapshot.resources.filter((api) => hasRow(snapshot, api)).map(({ name }) => name),
  );
  return filterFindings(analysis, { check: flag, q }).filter(
    ({ resources }) => !resources.some((name) => rows.has(name)),
  );
}

/** What the matrix holds under some filters, for the page and its exports alike. */
export interface MatrixContents {
  readonly resources: readonly ApiResource[];
  readonly rowless: readonly Finding[];
  /** Those of its rows, and `rowless`. Until rows are picked by name, all that its tiles count too. */
  readonly findings: readonly Finding[];
}

export function matrixContents(analysis: Analysis, filters: MatrixFilters): MatrixContents {
  const resources = filterResources(analysis, filters);
  const rowless = findingsWithoutRow(analysis, filters);
  const shown = new Set([
    ...resources.flatMap(({ name }) => findingsOnResource(analysis, name)),
    ...rowless,
  ]);
  const findings = auditOf(analysis)
    .findings.filter(flagFilter(filters.flag))
    .filter((finding) => !(filters.q || filters.group) || shown.has(finding));
  return { resources, rowless, findings };
}
