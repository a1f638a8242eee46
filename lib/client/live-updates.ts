import { useQueryClient, type QueryClient, type QueryFilters } from '@tanstack/react-query';
import { createContext, useEffect, useState, useSyncExternalStore } from 'react';
import { subscribe } from './event-stream';
import { CLUSTERS_KEY, LIVE } from './query-keys';

/** Refetches one round at a time, so that a storm of changes cannot starve the page of answers. */
function createRefresher(client: QueryClient): (cluster: string) => void {
  const waiting = new Set<string>();
  let isRunning = false;

  async function drain(): Promise<void> {
    isRunning = true;
    while (waiting.size > 0) {
      const changed = new Set<unknown>([undefined, ...waiting]);
      waiting.clear();
      const affected: QueryFilters = {
        queryKey: [LIVE],
        predicate: ({ queryKey }) => changed.has(queryKey[1]),
      };
      // An answer that is already on its way may predate the change.
      await client.refetchQueries(
        { ...affected, fetchStatus: 'fetching' },
        { cancelRefetch: false },
      );
      await client.invalidateQueries(affected);
    }
    isRunning = false;
  }

  return (cluster) => {
    waiting.add(cluster);
    if (!isRunning) void drain();
  };
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Keeps queries current while the tab is visible. Returns when contact was lost, if it is lost. */
export function useLiveUpdates(): string | undefined {
  const client = useQueryClient();
  const isVisible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => true,
  );
  const [lostAt, setLostAt] = useState<string>();

  useEffect(() => {
    if (!isVisible) return undefined;
    const stop = new AbortController();
    const refresh = createRefresher(client);
    let heardAt = new Date().toISOString();
    subscribe((message) => {
      if ('changed' in message) return refresh(message.changed);
      if (message.connected) heardAt = new Date().toISOString();
      setLostAt((earlier) => (message.connected ? undefined : (earlier ?? heardAt)));
      // A failed fetch shows why: the server is down, or the session has expired.
      if (!message.connected) {
        void client.refetchQueries({ queryKey: CLUSTERS_KEY });
      }
    }, stop.signal);
    return () => stop.abort();
  }, [client, isVisible]);

  return lostAt;
}

/** What `useLiveUpdates` returned, for whatever says that a cluster is live. */
export const LostAtContext = createContext<string | undefined>(undefined);
