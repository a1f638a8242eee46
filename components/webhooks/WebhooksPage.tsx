'use client';

import type { ReactNode } from 'react';
import { PolicyTable } from '@/components/policies/PolicyTable';
import { TypeSelect, UrlInput } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { Placeholder } from '@/components/ui/Placeholder';
import { usePageView } from '@/lib/client/queries';
import type { WebhooksView } from '@/lib/present/views/webhooks';
import { ConversionTable } from './ConversionTable';
import { WebhookTable } from './WebhookTable';

function Inventory({ webhooks, total, conversions, policies, counting }: WebhooksView): ReactNode {
  return (
    <>
      {webhooks.length > 0 ? (
        <WebhookTable webhooks={webhooks} counting={counting} />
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
          <ConversionTable conversions={conversions} counting={counting} />
        </Section>
      )}
      {policies.length > 0 && (
        <Section title="Admission policies">
          <PolicyTable policies={policies} />
        </Section>
      )}
    </>
  );
}

export function WebhooksPage(): ReactNode {
  const query = usePageView('webhooks', { keepPrevious: true });
  return (
    <Page title="Webhooks" lead="By backend, with what the API server has counted of their calls.">
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by name, configuration, Service or resource" />
        <TypeSelect />
      </div>
      <Loaded query={query}>{(view) => <Inventory {...view} />}</Loaded>
    </Page>
  );
}
