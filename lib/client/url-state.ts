import { useParams, useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { decodeSegments, withQuery, type Query } from '@/lib/model/links/links';

/** Filters and selections live in the URL, so that any view can go into a runbook. */
export function useUrlQuery(): Query {
  const params = useSearchParams();
  return useMemo(() => Object.fromEntries(params), [params]);
}

/** Next.js follows the History API, so this re-renders with no request to the server. */
export function setUrlQuery(changes: Query, history: 'push' | 'replace' = 'replace'): void {
  const url = withQuery(location.pathname + location.search, changes);
  if (history === 'push') window.history.pushState(null, '', url);
  else window.history.replaceState(null, '', url);
}

/** The cluster that the URL asks for. Unset means the server's first. */
export function useClusterParameter(): string | undefined {
  return useSearchParams().get('cluster') || undefined;
}

export function usePathSegments(): Query {
  return decodeSegments(useParams<Record<string, string>>());
}
