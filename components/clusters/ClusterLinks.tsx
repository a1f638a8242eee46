import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ShortList } from '@/components/ui/ShortList';

/** The same page, in each of some clusters. */
export function ClusterLinks({ ids, href }: { ids: readonly string[]; href: string }): ReactNode {
  return (
    <ShortList
      items={ids.map((id) => (
        <AppLink key={id} href={href} cluster={id} className="link name">
          {id}
        </AppLink>
      ))}
    />
  );
}
