import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Config } from '@/lib/model/config/config';
import { PLACEHOLDER_TARGET } from '@/lib/analysis/fixes/kubectl';
import type { Source } from '@/lib/sources/source';
import { createApi } from './api/api';
import { createClusterState } from './cluster-state';
import { setApi } from './runtime';

interface RuntimeOptions {
  readonly sources: readonly Source[];
  readonly config: Config;
  /** Viewers have kubeconfigs of their own, in which our context names may mean other clusters. */
  readonly shared: boolean;
  readonly publicUrl?: string;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

export function startRuntime({
  sources,
  config,
  shared,
  publicUrl,
  log,
  signal,
}: RuntimeOptions): void {
  const changes = new EventEmitter<{ change: [cluster: string] }>().setMaxListeners(0);
  const clusters = sources.map((source) =>
    createClusterState(source, {
      settings: { config, publicUrl, target: (!shared && source.kubectl) || PLACEHOLDER_TARGET },
      onChange: () => changes.emit('change', source.id),
      log: log.child({ cluster: source.id }),
      signal,
    }),
  );
  setApi(createApi({ clusters, changes, log, signal }));
}
