import type { ReactNode } from 'react';
import { HealthBadge } from '@/components/ui/Badge';
import type { Conversion } from '@/lib/analysis/report/report';
import type { ResourceView } from '@/lib/present/views/resource';

export function describeResource(
  { group, namespaced, storageVersion, origin }: ResourceView,
  namespace?: string,
): string {
  const where = namespace ? `in ${namespace}` : 'namespaced';
  const scope = namespaced ? where : 'cluster-scoped';
  return [
    group || 'core',
    scope,
    storageVersion && `stored as ${storageVersion}`,
    origin === 'aggregated' && 'aggregated API',
  ]
    .filter(Boolean)
    .join(' · ');
}

export function ConversionNote({ backend, neededBy }: Conversion): ReactNode {
  return (
    <div className="card space-y-1 px-2.5 py-2">
      <p>
        <HealthBadge state={backend.state} /> <span className="name">{backend.url}</span>
      </p>
      <p className="text-muted">
        {backend.message}{' '}
        {neededBy.length > 0
          ? `Without it, requests in ${neededBy.join(', ')} fail.`
          : 'No served version needs conversion.'}
      </p>
    </div>
  );
}
