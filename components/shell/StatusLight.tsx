import { use, type ReactNode } from 'react';
import { LostAtContext } from '@/lib/client/live-updates';
import { useAtParameter } from '@/lib/client/url-state';
import type { ClusterStatus } from '@/lib/present/views/clusters';

const TROUBLE = {
  loading: ['bg-muted', 'Loading'],
  stale: ['bg-warning', 'Stale'],
  forbidden: ['bg-critical', 'Forbidden'],
  error: ['bg-critical', 'Unreadable'],
} as const;

function describe({
  state,
  source,
  inputs,
}: ClusterStatus): readonly [colour: string, label: string] {
  if (state === 'error' && inputs.some(({ unauthenticated }) => unauthenticated)) {
    return ['bg-critical', 'Unauthorized'];
  }
  if (state !== 'synced') return TROUBLE[state];
  if (source !== 'live') return ['bg-muted', source === 'demo' ? 'Demo' : 'Files'];
  return ['bg-good', 'Live'];
}

function describePast(status: ClusterStatus): readonly [colour: string, label: string] {
  return ['bg-muted', status.state === 'synced' ? 'Past' : `Past: ${describe(status)[1]}`];
}

export function StatusLight({ status }: { status: ClusterStatus }): ReactNode {
  const present = use(LostAtContext) ? ['bg-warning', 'Disconnected'] : describe(status);
  const [colour, label] = useAtParameter() ? describePast(status) : present;
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <span className={`size-2 rounded-full ${colour}`} />
      {label}
    </span>
  );
}
