import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Badge, HealthBadge } from '@/components/ui/Badge';
import { Table } from '@/components/ui/Table';
import { links } from '@/lib/model/links/links';
import type { WebhookLine } from '@/lib/present/views/webhooks';

export function WebhookTable({ webhooks }: { webhooks: readonly WebhookLine[] }): ReactNode {
  return (
    <Table
      label="Admission webhooks"
      rows={webhooks}
      columns={{
        Webhook: (line) => (
          <div className="min-w-56">
            <AppLink href={links.webhook(line)} className="link name block py-0.5 leading-5">
              {line.webhook}
            </AppLink>
            <AppLink
              href={links.configuration(line.type, line.configuration)}
              className="inline-block py-1 text-sm leading-4 text-muted hover:underline"
            >
              {line.type}, in {line.configuration}
            </AppLink>
          </div>
        ),
        Guards: ({ guards }) => <span className="block min-w-28 wrap-anywhere">{guards}</span>,
        Policies: ({ failurePolicy, matchPolicy }) => (
          <span className="lg:whitespace-nowrap">
            {failurePolicy} ·{' '}
            {matchPolicy === 'Exact' ? (
              <strong className="font-semibold">Exact</strong>
            ) : (
              matchPolicy
            )}
          </span>
        ),
        Backend: ({ health, backend }) => (
          <>
            <HealthBadge state={health} />
            <span className="block text-sm text-muted max-lg:hidden">{backend}</span>
          </>
        ),
        Findings: ({ findings, severity }) =>
          severity && (
            <Badge tone={severity}>
              {findings}
              <span className="sr-only">, at worst {severity}</span>
            </Badge>
          ),
      }}
    />
  );
}
