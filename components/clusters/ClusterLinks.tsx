import type { ComponentProps, ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ShortList } from '@/components/ui/ShortList';
import { shortClusterName } from '@/lib/base/names';
import { useClusterIds } from '@/lib/client/queries';

type Props = Omit<ComponentProps<typeof AppLink>, 'cluster' | 'children'> & { id: string };

/** A page of one cluster, under a short name that no other cluster has. */
export function ClusterLink({ id, className = 'link name', ...props }: Props): ReactNode {
  const ids = useClusterIds();
  return (
    <AppLink cluster={id} title={id} className={className} {...props}>
      {shortClusterName(id, ids)}
    </AppLink>
  );
}

/** The same page, in each of some clusters. */
export function ClusterLinks({ ids, href }: { ids: readonly string[]; href: string }): ReactNode {
  return (
    <ShortList
      items={ids.map((id) => (
        <ClusterLink key={id} id={id} href={href} />
      ))}
    />
  );
}
