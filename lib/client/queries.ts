import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { haveSameItems } from '@/lib/base/collections';
import type { Query, PageScope } from '@/lib/model/links/links';
import type { ClustersDocument, ClusterStatus } from '@/lib/present/views/clusters';
import type { ViewName, ViewParameters, ViewResult } from '@/lib/present/views/views';
import { fetchJson, type ApiError } from './api';
import { useParameterNames } from './parameter-names';
import { pickParameters, scopeKey } from './query-keys';
import {
  useAtParameter,
  useClusterParameter,
  usePathSegments,
  useScope,
  useUrlQuery,
} from './url-state';

export type Loading<Data> = UseQueryResult<Data, ApiError>;

export interface QueryOptions {
  /** While new data loads, keep showing the old: for filters, and never across clusters. */
  readonly keepPrevious?: boolean;
  /** False for data that is fetched on demand, and not again at each change. */
  readonly live?: boolean;
  readonly enabled?: boolean;
}

export function useClusterQuery<Data>(
  key: readonly unknown[],
  load: (scope: PageScope, signal: AbortSignal) => Promise<Data>,
  { keepPrevious = false, live = true, enabled }: QueryOptions,
): Loading<Data> {
  const scope = useScope();
  const start = scopeKey(scope, live);
  return useQuery<Data, ApiError>({
    queryKey: [...start, ...key],
    queryFn: ({ signal }) => load(scope, signal),
    enabled,
    refetchOnWindowFocus: live && !scope.at,
    placeholderData: (previous, query) =>
      keepPrevious && haveSameItems(query?.queryKey.slice(0, 2) ?? [], start)
        ? previous
        : undefined,
  });
}

function useViewQuery<Data>(name: ViewName, query: Query, options: QueryOptions): Loading<Data> {
  return useClusterQuery(
    [name, query],
    (scope, signal) => fetchJson(`/api/views/${name}`, { ...query, ...scope }, { signal }),
    options,
  );
}

export function useView<Name extends ViewName>(
  name: Name,
  parameters: ViewParameters<Name>,
  options: QueryOptions = {},
): Loading<ViewResult<Name>> {
  return useViewQuery(name, parameters as Query, options);
}

/** The view that the page's URL asks for. */
export function usePageView<Name extends ViewName>(
  name: Name,
  { parameters, ...options }: QueryOptions & { readonly parameters?: Query } = {},
): Loading<ViewResult<Name>> {
  const url = { ...useUrlQuery(), ...usePathSegments(), ...parameters };
  return useViewQuery(name, pickParameters(useParameterNames(name), url), options);
}

/** Posts a question that must stay out of URLs. */
export function useAnswer<Data>(
  path: string,
  question: object,
  options: QueryOptions,
): Loading<Data> {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' } };
  return useClusterQuery<Data>(
    [path, question],
    (scope, signal) => fetchJson(path, scope, { ...post, body: JSON.stringify(question), signal }),
    options,
  );
}

/** The clusters that are watched, as they are now or were at the given time. */
export function useClusters(at?: string): Loading<ClustersDocument> {
  return useQuery<ClustersDocument, ApiError>({
    queryKey: [...scopeKey({ at }), 'clusters'],
    queryFn: ({ signal }) => fetchJson('/api/v1/clusters', { at }, { signal }),
  });
}

export function useClusterIds(): string[] {
  return useClusters().data?.clusters.map(({ id }) => id) ?? [];
}

/** A view of every cluster, which follows a change in any of them. */
export function useFleetView<Name extends 'fleet' | 'presence'>(
  name: Name,
  parameters: ViewParameters<Name>,
): Loading<ViewResult<Name>> {
  const at = useAtParameter();
  return useQuery<ViewResult<Name>, ApiError>({
    queryKey: [...scopeKey({ at }), name, parameters],
    queryFn: ({ signal }) =>
      fetchJson(`/api/views/${name}`, { ...(parameters as Query), at }, { signal }),
    placeholderData: (previous, query) =>
      query?.queryKey[0] === scopeKey({ at })[0] ? previous : undefined,
  });
}

/** Loads nothing unless the page shows the past. */
export function useMoment(): Loading<ViewResult<'moment'>> {
  return useView('moment', {}, { enabled: useAtParameter() !== undefined });
}

/** Of the chosen cluster as it is now, whatever time the page shows. */
export function usePresentStatus(): ClusterStatus | undefined {
  const id = useClusterParameter();
  const clusters = useClusters().data?.clusters;
  return id ? clusters?.find((cluster) => cluster.id === id) : clusters?.[0];
}

/** Of the chosen cluster, at the time that the page shows. */
export function useClusterStatus(): ClusterStatus | undefined {
  const [present, past] = [usePresentStatus(), useMoment().data?.status];
  return useAtParameter() ? past : present;
}
