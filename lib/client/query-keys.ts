// Shared with the server, which puts a page's first data under the same keys.
import type { Query, PageScope } from '@/lib/model/links/links';

/** The first part of the key of a query that follows the cluster. The cluster's id comes second. */
export const LIVE = 'live';

/** With no cluster's id in its key, the list is fetched again after a change in any cluster. */
export const CLUSTERS_KEY = [LIVE, undefined, 'clusters'];

/** Only what a view takes goes into its key, so that other parts of the URL do not refetch it. */
export function pickParameters(names: readonly string[], url: Query): Query {
  return Object.fromEntries(names.map((name) => [name, url[name]]));
}

/** How the key of a query starts. The past does not change, so it is not fetched again. */
export function scopeKey({ cluster, at }: PageScope, live = true): [string, string | undefined] {
  if (at) return [`at ${at}`, cluster];
  return [live ? LIVE : 'on-demand', cluster];
}
