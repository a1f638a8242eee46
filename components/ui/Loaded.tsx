'use client';

import { createElement, type ComponentType, type ReactNode } from 'react';
import type { ApiError } from '@/lib/client/api';
import {
  useClusterStatus,
  usePageView,
  type Loading,
  type QueryOptions,
} from '@/lib/client/queries';
import { useAtParameter } from '@/lib/client/url-state';
import { isMissing, type Missing } from '@/lib/present/views/missing';
import type { ViewName, ViewResult } from '@/lib/present/views/views';
import { MissingSubject } from './MissingSubject';
import { Notice } from './Notice';
import { Placeholder } from './Placeholder';
import { Ago } from './Time';

interface Props<Data> {
  query: Loading<Data>;
  /** Whether it fills the page, and so gives the page its heading while there is no data. */
  isPage?: boolean;
  children: (data: Exclude<Data, Missing>) => ReactNode;
}

const TITLES: Readonly<Record<string, string>> = {
  'unknown-cluster': 'No such cluster',
  unreachable: 'Hookscope does not answer',
};

function Skeleton({ isPage }: { isPage?: boolean }): ReactNode {
  return (
    <div role="status" className={`space-y-3 motion-safe:animate-pulse ${isPage ? 'p-5' : ''}`}>
      {isPage ? <h1 className="sr-only">Loading</h1> : <span className="sr-only">Loading</span>}
      <div className="h-9 rounded-lg bg-line/70" />
      <div className="h-32 rounded-lg bg-line/50" />
      <div className="h-20 rounded-lg bg-line/30" />
    </div>
  );
}

function Failure({ error, isPage }: { error: ApiError; isPage?: boolean }): ReactNode {
  const state = useClusterStatus()?.state;
  // Waiting cannot help a page of the past, so it shows the error at once.
  const isPast = useAtParameter() !== undefined;
  const isClusterTrouble = error.code === 'unavailable' && !isPast;
  if (isClusterTrouble && (state ?? 'loading') === 'loading') return <Skeleton isPage={isPage} />;

  const clusterTitle =
    state === 'forbidden'
      ? 'This account may not read what Hookscope needs'
      : 'The cluster cannot be read';
  return (
    <Placeholder
      role="alert"
      title={isClusterTrouble ? clusterTitle : (TITLES[error.code] ?? 'The request failed')}
      isPage={isPage}
    >
      <p className="wrap-anywhere whitespace-pre-line">{error.message}</p>
      {isClusterTrouble && (
        <p>
          This does not mean that there are no webhooks. Hookscope keeps trying, and this page will
          update when it succeeds.
        </p>
      )}
    </Placeholder>
  );
}

/** Draws a query in each of its states. Data stays on screen when a refresh fails. */
export function Loaded<Data extends object>({ query, isPage, children }: Props<Data>): ReactNode {
  const { data, error, dataUpdatedAt } = query;
  if (data === undefined) {
    return error ? <Failure error={error} isPage={isPage} /> : <Skeleton isPage={isPage} />;
  }
  return (
    <>
      {error && error.code !== 'unreachable' && (
        <div className={isPage ? 'px-5 pt-4' : ''}>
          <Notice tone="warning" title="Not current.">
            This was loaded <Ago time={new Date(dataUpdatedAt).toISOString()} />. {error.message}
          </Notice>
        </div>
      )}
      {isMissing(data) ? (
        <MissingSubject {...data} isPage={isPage} />
      ) : (
        children(data as Exclude<Data, Missing>)
      )}
    </>
  );
}

/** A page that is all one view, drawn once that has loaded. */
export function viewPage<Name extends ViewName>(
  name: Name,
  View: ComponentType<Exclude<ViewResult<Name>, Missing>>,
  options?: QueryOptions,
): ComponentType {
  return function ViewPage() {
    return (
      <Loaded query={usePageView(name, options)} isPage>
        {(view) => createElement(View as ComponentType<object>, view)}
      </Loaded>
    );
  };
}
