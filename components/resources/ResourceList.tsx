import type { ReactNode } from 'react';
import { NameLink } from '@/components/ui/AppLink';
import { ShortList } from '@/components/ui/ShortList';
import type { BlastRadius } from '@/lib/analysis/coverage/blast-radius';
import { links } from '@/lib/model/links/links';

export function ResourceList({ resources }: Pick<BlastRadius, 'resources'>): ReactNode {
  return (
    <ShortList
      items={resources.map(({ name, resource, operations }) => (
        <span key={name}>
          <NameLink href={links.resource(resource)} name={name} />{' '}
          <span className="text-sm text-muted">{operations.join(', ').toLowerCase()}</span>
        </span>
      ))}
    />
  );
}
