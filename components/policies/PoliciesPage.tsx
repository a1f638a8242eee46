'use client';

import type { ReactNode } from 'react';
import { TypeSelect, UrlInput } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Placeholder } from '@/components/ui/Placeholder';
import { Table } from '@/components/ui/Table';
import { usePageView } from '@/lib/client/queries';
import type { PoliciesView } from '@/lib/present/views/policies';
import { Page, Section } from '@/components/ui/Page';
import { PolicyTable } from './PolicyTable';

function Inventory({ policies, total, strays, unread }: PoliciesView): ReactNode {
  const whenEmpty =
    total > 0 ? 'No admission policy matches these filters' : 'No admission policies were found';
  return (
    <>
      {unread && (
        <Notice tone="warning" title="Not every policy or binding is known.">
          {unread}
        </Notice>
      )}
      {policies.length > 0 && <PolicyTable policies={policies} />}
      {policies.length + strays.length === 0 && !unread && <Placeholder title={whenEmpty} />}
      {strays.length > 0 && (
        <Section title="Bindings whose policy was not found">
          <Table
            label="Bindings whose policy was not found"
            rows={strays}
            columns={{
              Binding: ({ name }) => <span className="name">{name}</span>,
              Type: ({ type }) => type,
              policyName: ({ policy }) => <span className="name">{policy}</span>,
            }}
          />
        </Section>
      )}
    </>
  );
}

export function PoliciesPage(): ReactNode {
  const query = usePageView('policies', { keepPrevious: true });
  return (
    <Page title="Policies" lead="Admission policies, and what each of their bindings does.">
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by policy, binding or resource" />
        <TypeSelect />
      </div>
      <Loaded query={query}>{(view) => <Inventory {...view} />}</Loaded>
    </Page>
  );
}
