'use client';

import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { useClusterParameter } from '@/lib/client/url-state';
import { inCluster } from '@/lib/model/links/links';

type Props = Omit<ComponentProps<typeof Link>, 'href'> & { href: string; cluster?: string };

/** A link within the dashboard. It stays in the current cluster unless it names another. */
export function AppLink({ href, cluster, className = 'link', ...props }: Props): ReactNode {
  const current = useClusterParameter();
  return (
    <Link
      href={inCluster(href, cluster ?? current)}
      prefetch={false}
      className={className}
      {...props}
    />
  );
}
