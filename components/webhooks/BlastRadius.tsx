import type { ReactNode } from 'react';
import { NamespaceList } from '@/components/namespaces/NamespaceLink';
import { ResourceList } from '@/components/resources/ResourceList';
import { Facts } from '@/components/ui/Facts';
import type { WebhookDetails } from '@/lib/present/views/webhooks';

function Namespaces({ names }: { names?: readonly string[] }): ReactNode {
  if (!names) return 'Unknown: the namespaces have not all been read.';
  if (names.length === 0) return 'No namespace matches its selector.';
  return <NamespaceList names={names} />;
}

export function BlastRadius({
  blastRadius,
  failurePolicy,
  selectors,
  matchConditions,
}: WebhookDetails): ReactNode {
  const { resources, namespaces, namespaced, clusterScoped } = blastRadius;
  if (resources.length === 0) {
    return <p>No known request reaches it, so nothing changes if it fails.</p>;
  }

  const isNarrowed = selectors.object !== '' || matchConditions.length > 0;
  return (
    <div className="space-y-2.5">
      <p>
        If it fails, these requests{' '}
        <strong className="font-semibold">
          {failurePolicy === 'Fail' ? 'are refused' : 'pass unchecked'}
        </strong>
        {isNarrowed && ', if they match its objectSelector and conditions'}.
      </p>
      <Facts
        items={{
          Resources: <ResourceList resources={resources} />,
          Namespaces: namespaced && <Namespaces names={namespaces} />,
          'Cluster-wide': clusterScoped && 'It reaches cluster-scoped objects too.',
        }}
      />
    </div>
  );
}
