// Shared with the server, which puts a page's first data under the same keys.
import type { Query } from '@/lib/model/links/links';

/** The first part of the key of a query that follows the cluster. The cluster's id comes second. */
export const LIVE = 'live';

/** It follows every cluster, so it names none. */
export const CLUSTERS_KEY = [LIVE, undefined, 'clusters'];

/** The views that the URL describes, each with the path segments and parameters that it takes. */
const PAGE_VIEWS = {
  matrix: ['q', 'group', 'type', 'namespace', 'flag', 'all', 'open'],
  cell: ['cell', 'namespace'],
  resource: ['name', 'version', 'namespace'],
  webhooks: ['q', 'type'],
  webhook: ['name', 'type', 'configuration'],
  configuration: ['type', 'name'],
  findings: ['severity', 'check', 'q'],
  finding: ['id'],
  checks: [],
  check: ['id'],
  changes: [],
  simulator: ['resource'],
} as const;

export type PageView = keyof typeof PAGE_VIEWS;

export function parametersOf(view: PageView, url: Query): Query {
  return Object.fromEntries(PAGE_VIEWS[view].map((name) => [name, url[name]]));
}
