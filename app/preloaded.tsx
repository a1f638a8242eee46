import { dehydrate, HydrationBoundary, QueryClient } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { pickParameters, scopeKey } from '@/lib/client/query-keys';
import { decodeSegments, queryFrom, withQuery } from '@/lib/model/links/links';
import type { ViewName } from '@/lib/present/views/views';
import type { Handler } from '@/lib/server/api/respond';
import { api } from '@/lib/server/runtime';

interface Preload {
  readonly key: readonly unknown[];
  readonly handler: Handler;
  readonly path: string;
}

interface PageProps {
  params: Promise<Record<string, string>>;
  searchParams: Promise<Record<string, string | string[]>>;
}

/** Puts API answers into the HTML, so that a link is drawn before any script has loaded. */
export async function Preloaded({
  queries,
  children,
}: {
  queries: readonly Preload[];
  children: ReactNode;
}): Promise<ReactNode> {
  const client = new QueryClient();
  for (const { key, handler, path } of queries) {
    const response = await handler(new Request(`http://localhost${path}`));
    // After a failure the browser asks for itself, and shows the cause.
    if (response.ok) client.setQueryData(key, await response.json());
  }
  return <HydrationBoundary state={dehydrate(client)}>{children}</HydrationBoundary>;
}

/** A page that arrives with its view, and with its panel's if a parameter of that name opens it. */
export function preloaded(
  Page: ComponentType,
  main: ViewName,
  panel?: ViewName,
): (props: PageProps) => Promise<ReactNode> {
  return async function PreloadedPage({ params, searchParams }) {
    const query = Object.entries(await searchParams).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, value] as const),
    );
    const url = { ...queryFrom(query), ...decodeSegments(await params) };
    const scope = { cluster: url.cluster || undefined, at: url.at || undefined };
    const views = panel && url[panel] ? [main, panel] : [main];
    const queries = views.map((view) => {
      const parameters = pickParameters(api().parameterNames[view], url);
      return {
        key: [...scopeKey(scope), view, parameters],
        handler: api().view,
        path: withQuery(`/api/views/${view}`, { ...parameters, ...scope }),
      };
    });
    return (
      <Preloaded queries={queries}>
        <Page />
      </Preloaded>
    );
  };
}
