import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { namedResources } from '@/lib/analysis/checks/subjects';
import { cellsIn, isCall } from '@/lib/analysis/coverage/coverage';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { derived } from '@/lib/base/derived';
import type { ApiResource, Snapshot, WebhookType } from '@/lib/model/snapshot/snapshot';
import { findingsOnResource, flagFilter } from './findings';
import {
  checkOrFamily,
  optionalText,
  searchText,
  toggle,
  typesFor,
  webhookType,
  type ParametersOf,
} from './parameters';

export const MATRIX_FILTERS = {
  q: searchText,
  group: optionalText,
  type: webhookType,
  flag: checkOrFamily,
  all: toggle,
};

export type MatrixFilters = ParametersOf<typeof MATRIX_FILTERS>;

/** For each resource, the webhooks and policies whose rules name it. A catch-all names nothing. */
const namersIn = derived((snapshot: Snapshot) => {
  const namers = new Map(
    snapshot.resources.map((api) => [api, [] as { type: WebhookType; names: string }[]]),
  );
  for (const webhook of snapshot.webhooks) {
    for (const api of namedResources(snapshot, webhook)) {
      namers
        .get(api)
        ?.push({ type: webhook.type, names: `${webhook.webhook} ${webhook.configuration}` });
    }
  }
  for (const [api, list] of namers) {
    const policies = cellsIn(snapshot, api).flatMap((cell) =>
      cell.policies.filter(isCall).map(({ policy }) => policy),
    );
    list.push(
      ...policies
        .filter(({ rules }) => !rules.some(isCatchAll))
        .map(({ type, name }) => ({ type, names: name })),
    );
  }
  return namers;
});

/** The resources that the matrix lists. A search looks among all of them, guarded or not. */
export function filterResources(analysis: Analysis, filters: MatrixFilters): ApiResource[] {
  const { snapshot } = analysis;
  const { q: text, group, flag, all } = filters;
  const types = typesFor(filters.type);
  const isFlagged = flagFilter(flag);

  return snapshot.resources.filter((api) => {
    if (group && group !== (api.group || 'core')) return false;
    if (cellsIn(snapshot, api).length === 0) return false;
    const findings = findingsOnResource(analysis, api.name);
    if (flag && !findings.some(isFlagged)) return false;

    const namers =
      namersIn(snapshot)
        .get(api)
        ?.filter(({ type }) => types.includes(type)) ?? [];
    if (!text) {
      return all || namers.length > 0 || findings.length > 0 || api.conversion !== undefined;
    }
    return [
      api.name,
      api.kind.toLowerCase(),
      ...api.shortNames,
      ...namers.map(({ names }) => names),
    ].some((each) => each.includes(text));
  });
}
