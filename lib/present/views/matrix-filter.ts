import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { namedResources } from '@/lib/analysis/checks/subjects';
import { cellsIn, isCall } from '@/lib/analysis/coverage/coverage';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { derived } from '@/lib/base/derived';
import { UserError } from '@/lib/base/errors';
import type { Query } from '@/lib/model/links/links';
import {
  WEBHOOK_TYPES,
  type ApiResource,
  type Snapshot,
  type WebhookType,
} from '@/lib/model/snapshot/snapshot';
import { findingsOnResource, flagFilter } from './findings';

export function typesFor({ type }: Query): readonly WebhookType[] {
  const types = WEBHOOK_TYPES.filter((each) => !type || each === type);
  if (types.length === 0) {
    throw new UserError(`There is no type "${type}". Use mutating or validating.`);
  }
  return types;
}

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
export function filterResources(analysis: Analysis, query: Query): ApiResource[] {
  const { snapshot } = analysis;
  const { group, flag, all } = query;
  const text = query.q?.trim().toLowerCase() ?? '';
  const types = typesFor(query);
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
      return (
        all === 'true' || namers.length > 0 || findings.length > 0 || api.conversion !== undefined
      );
    }
    return [
      api.name,
      api.kind.toLowerCase(),
      ...api.shortNames,
      ...namers.map(({ names }) => names),
    ].some((each) => each.includes(text));
  });
}
