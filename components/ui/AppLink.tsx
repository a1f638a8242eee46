'use client';

import Link from 'next/link';
import { use, type ComponentProps, type ReactNode } from 'react';
import { HeldLinkContext } from '@/lib/client/navigation';
import { useScope } from '@/lib/client/url-state';
import { withQuery, type PageScope } from '@/lib/model/links/links';

type Props = Omit<ComponentProps<typeof Link>, 'href'> & { href: string } & PageScope;

/** A link within the dashboard. It stays in the cluster and at the time shown, unless it names others. `at=""` is now. */
export function AppLink({ href, cluster, at, className = 'link', ...props }: Props): ReactNode {
  const current = useScope();
  const { isDown, hold } = use(HeldLinkContext);
  const target = withQuery(href, { cluster: cluster ?? current.cluster, at: at ?? current.at });
  return (
    <Link
      href={target}
      onNavigate={(event) => {
        if (!isDown) return;
        event.preventDefault();
        hold(target);
      }}
      prefetch={false}
      className={className}
      {...props}
    />
  );
}

/** A link whose text is an identifier, such as a webhook's name. */
export function NameLink({ href, name }: { href: string; name: string }): ReactNode {
  return (
    <AppLink href={href} className="link name">
      {name}
    </AppLink>
  );
}

/** A link that looks like a button. `aria-current` marks it as the chosen one of a row. */
export function ButtonLink(props: Omit<Props, 'className'>): ReactNode {
  return (
    <AppLink {...props} className="control aria-[current]:border-link aria-[current]:bg-selected" />
  );
}
