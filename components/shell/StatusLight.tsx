import type { ReactNode } from 'react';
import type { ClusterStatus } from '@/lib/present/views/fleet';

const TROUBLE = {
  loading: ['bg-muted', 'Loading'],
  stale: ['bg-warning', 'Stale'],
  forbidden: ['bg-critical', 'Forbidden'],
  error: ['bg-critical', 'Unreachable'],
} as const;

function describe(
  { state, source, serverVersion }: ClusterStatus,
  isConnected: boolean,
): readonly [colour: string, label: string] {
  if (!isConnected) return ['bg-warning', 'Disconnected'];
  if (state !== 'synced') return TROUBLE[state];
  if (source !== 'live') return ['bg-muted', source === 'demo' ? 'Demo' : 'Files'];
  const release = serverVersion?.match(/^v\d+\.\d+/)?.[0];
  return ['bg-good', release ? `Live · ${release}` : 'Live'];
}

export function StatusLight({
  status,
  isConnected = true,
}: {
  status: ClusterStatus;
  isConnected?: boolean;
}): ReactNode {
  const [colour, label] = describe(status, isConnected);
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <span className={`size-2 rounded-full ${colour}`} />
      {label}
    </span>
  );
}
