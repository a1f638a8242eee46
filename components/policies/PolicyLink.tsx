import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { links } from '@/lib/model/links/links';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';

export function PolicyLink({ name, type }: { name: string; type?: WebhookType }): ReactNode {
  return (
    <AppLink href={links.policy(name, type)} className="link name">
      {name}
    </AppLink>
  );
}
