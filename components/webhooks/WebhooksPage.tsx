'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { HealthBadge } from '@/components/ui/Badge';
import { TypeSelect, UrlInput } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { Placeholder } from '@/components/ui/Placeholder';
import { Table } from '@/components/ui/Table';
import { usePageView } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import type { WebhooksView } from '@/lib/present/views/webhooks';
import { WebhookTable } from './WebhookTable';

function Inventory({ webhooks, total, conversions, policies }: WebhooksView): ReactNode {
  return (
    <>
      {webhooks.length > 0 ? (
        <WebhookTable webhooks={webhooks} />
      ) : (
        <Placeholder
          title={
            total > 0
              ? 'No admission webhook matches these filters'
              : 'No admission webhooks were found'
          }
        />
      )}
      {conversions.length > 0 && (
        <Section title="Conversion webhooks">
          <Table
            label="Conversion webhooks"
            rows={conversions}
            columns={{
              CRD: ({ crd }) => (
                <AppLink href={links.resource(crd)} className="link name">
                  {crd}
                </AppLink>
              ),
              'Needed by': ({ neededBy }) => neededBy.join(', ') || 'no version',
              Backend: ({ backend }) => (
                <>
                  <HealthBadge state={backend.state} />{' '}
                  <span className="text-sm wrap-anywhere text-muted">{backend.url}</span>
                </>
              ),
            }}
          />
        </Section>
      )}
      {policies.length > 0 && (
        <Section title="Admission policies">
          <Table
            label="Admission policies"
            rows={policies}
            columns={{
              Policy: ({ name }) => <span className="name">{name}</span>,
              Type: ({ type }) => type,
              Guards: ({ guards }) => guards,
              Bindings: ({ bindings }) => bindings,
            }}
          />
        </Section>
      )}
    </>
  );
}

export function WebhooksPage(): ReactNode {
  const query = usePageView('webhooks', { keepPrevious: true });
  return (
    <Page
      title="Webhooks"
      lead="In call order. Mutating webhooks run one after another, then validating ones run together."
    >
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by name, configuration, Service or resource" />
        <TypeSelect />
      </div>
      <Loaded query={query}>{(view) => <Inventory {...view} />}</Loaded>
    </Page>
  );
}
