import { Fragment, type ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { links } from '@/lib/model/links/links';
import type { MatrixView } from '@/lib/present/views/matrix';

export function CatchAlls({ catchAlls }: Pick<MatrixView, 'catchAlls'>): ReactNode {
  if (catchAlls.length === 0) return null;
  return (
    <p className="text-sm text-muted">
      Catch-all, counted in every row:{' '}
      {catchAlls.map((webhook, index) => (
        <Fragment key={links.webhook(webhook)}>
          {index > 0 && ', '}
          <AppLink href={links.webhook(webhook)} className="link name">
            {webhook.webhook}
          </AppLink>{' '}
          ({webhook.type}, fails {webhook.failsOpen ? 'open' : 'closed'}
          {webhook.down && <strong className="text-critical">, calls failing</strong>})
        </Fragment>
      ))}
    </p>
  );
}
