import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Facts } from '@/components/ui/Facts';
import { links } from '@/lib/model/links/links';
import type { WebhookDetails } from '@/lib/present/views/webhooks';

const SHOWN = 8;

/** The first few, and the rest behind a fold. */
function ShortList({ items }: { items: readonly ReactNode[] }): ReactNode {
  const list = (some: readonly ReactNode[]): ReactNode => (
    <ul className="flex flex-wrap gap-x-4 leading-6">
      {some.map((item, index) => (
        <li key={index}>{item}</li>
      ))}
    </ul>
  );
  return (
    <>
      {list(items.slice(0, SHOWN))}
      {items.length > SHOWN && (
        <details>
          <summary className="leading-6 text-muted">{items.length - SHOWN} more</summary>
          {list(items.slice(SHOWN))}
        </details>
      )}
    </>
  );
}

function Namespaces({ names }: { names?: readonly string[] }): ReactNode {
  if (!names) return 'Unknown: the namespaces have not all been read.';
  if (names.length === 0) return 'No namespace matches its selector.';
  const items = names.map((name) => (
    <span key={name} className="name">
      {name}
    </span>
  ));
  return <ShortList items={items} />;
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
          Resources: (
            <ShortList
              items={resources.map(({ name, resource, operations }) => (
                <span key={name}>
                  <AppLink href={links.resource(resource)} className="link name">
                    {name}
                  </AppLink>{' '}
                  <span className="text-sm text-muted">{operations.join(', ').toLowerCase()}</span>
                </span>
              ))}
            />
          ),
          Namespaces: namespaced && <Namespaces names={namespaces} />,
          'Cluster-wide': clusterScoped && 'It reaches cluster-scoped objects too.',
        }}
      />
    </div>
  );
}
