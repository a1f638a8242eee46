import type { ReactNode } from 'react';
import { NameLink } from '@/components/ui/AppLink';
import { links } from '@/lib/model/links/links';
import type { WebhookRef } from '@/lib/model/snapshot/snapshot';

/** A name alone is ambiguous, so the type and configuration always come with it. */
export function WebhookLink({ type, configuration, webhook }: WebhookRef): ReactNode {
  return (
    <>
      <NameLink href={links.webhook({ type, configuration, webhook })} name={webhook} />{' '}
      <span className="text-sm text-muted">
        {type}, in {configuration}
      </span>
    </>
  );
}
