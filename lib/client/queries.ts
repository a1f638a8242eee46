import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Query } from '@/lib/model/links/links';
import type { ClustersDocument, ClusterStatus } from '@/lib/present/views/clusters';
import type { ViewName, ViewParameters, ViewResult } from '@/lib/present/views/views';
import { fetchJson, type ApiError } from './api';
import { useParameterNames } from './parameter-names';
import { CLUSTERS_KEY, LIVE, pickParameters } from './query-keys';
import { useClusterParameter, usePathSegments, useUrlQuery } from './url-state';

export type Loading<Data> = UseQueryResult<Data, ApiError>;

interface QueryOptions {
  /** While new data loads, keep showing the old: for filters, and never across clusters. */
  readonly keepPrevious?: boolean;
  /** False for data that is fetched on demand, and not again at each change. */
  readonly live?: boolean;
}

function useClusterQuery<Data>(
  key: readonly unknown[],
  load: (cluster: string | undefined, signal: AbortSignal) => Promise<Data>,
  { keepPrevious = false, live = true }: QueryOptions,
): Loading<Data> {
  const cluster = useClusterParameter();
  return useQuery<Data, ApiError>({
    queryKey: [live ? LIVE : 'on-demand', cluster, ...key],
    queryFn: ({ signal }) => load(cluster, signal),
    refetchOnWindowFocus: live,
    placeholderData: (previous, query) =>
      keepPrevious && query?.queryKey[1] === cluster ? previous : undefined,
  });
}

function useViewQuery<Data>(name: ViewName, query: Query, options: QueryOptions): Loading<Data> {
  return useClusterQuery(
    [name, query],
    (cluster, signal) => fetchJson(`/api/views/${name}`, { ...query, cluster }, { signal }),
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
  options: QueryOptions = {},
): Loading<ViewResult<Name>> {
  const url = { ...useUrlQuery(), ...usePathSegments() };
  return useViewQuery(name, pickParameters(useParameterNames(name), url), options);
}

interface Question {
  readonly path: string;
  readonly init: RequestInit;
  readonly query?: Query;
  /** Tells questions apart where the body cannot, as with a file. */
  readonly key?: unknown;
}

/** For what must stay out of URLs. */
export function useAnswer<Data>(
  { path, init, query, key = init.body }: Question,
  options: QueryOptions = {},
): Loading<Data> {
  return useClusterQuery<Data>(
    [path, key],
    (cluster, signal) => fetchJson(path, { ...query, cluster }, { ...init, signal }),
    options,
  );
}

function useFleetQuery<Data>(queryKey: readonly unknown[], path: string): Loading<Data> {
  return useQuery<Data, ApiError>({
    queryKey,
    queryFn: ({ signal }) => fetchJson(path, {}, { signal }),
  });
}

export function useClusters(): Loading<ClustersDocument> {
  return useFleetQuery(CLUSTERS_KEY, '/api/v1/clusters');
}

/** A view of every cluster, which follows a change in any of them. */
export function useFleetView<Name extends 'fleet' | 'presence'>(
  name: Name,
  parameters: ViewParameters<Name>,
): Loading<ViewResult<Name>> {
  return useQuery<ViewResult<Name>, ApiError>({
    queryKey: [LIVE, undefined, name, parameters],
    queryFn: ({ signal }) => fetchJson(`/api/views/${name}`, parameters as Query, { signal }),
    placeholderData: (previous) => previous,
  });
}

export function useClusterStatus(): ClusterStatus | undefined {
  const id = useClusterParameter();
  const clusters = useClusters().data?.clusters;
  return id ? clusters?.find((cluster) => cluster.id === id) : clusters?.[0];
}
