'use client';

import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { ResourceList } from '@/components/resources/ResourceList';
import { Facts } from '@/components/ui/Facts';
import { UrlSelect } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { MatchSettings } from '@/components/webhooks/MatchSettings';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { capitalize } from '@/lib/base/words';
import { usePageView } from '@/lib/client/queries';
import { usePathSegments } from '@/lib/client/url-state';
import { enforces } from '@/lib/model/snapshot/enforcement';
import type { BindingDetails, PolicyDetails, PolicyView } from '@/lib/present/views/policy';
import { Page, Section } from '@/components/ui/Page';
import { EnforcementLabel } from './EnforcementLabel';
import { MigrationTable } from './MigrationTable';

function Standing({ bindings }: PolicyDetails): ReactNode {
  if (!bindings) {
    return (
      <Notice tone="warning" title="Unknown.">
        The bindings could not be read, so it is not known where this policy applies.
      </Notice>
    );
  }
  if (bindings.some(enforces)) return null;
  return (
    <Notice tone="info" title="Not enforced.">
      {bindings.length > 0
        ? 'No binding has Deny, so a request that breaks this policy is still admitted.'
        : 'It has no binding, so it does nothing.'}
    </Notice>
  );
}

function Binding(binding: BindingDetails): ReactNode {
  const { name, resources, namespaces, selectors } = binding;
  return (
    <li className="space-y-2.5 p-3.5">
      <p className="flex flex-wrap gap-x-3">
        <strong className="name font-semibold">{name}</strong> <EnforcementLabel {...binding} />
      </p>
      <Facts
        items={{
          Resources:
            resources.length > 0 ? (
              <ResourceList resources={resources} />
            ) : (
              'No known request reaches it.'
            ),
          Namespaces: namespaces,
          namespaceSelector: selectors.namespace && (
            <span className="name">{selectors.namespace}</span>
          ),
          objectSelector: selectors.object && <span className="name">{selectors.object}</span>,
        }}
      />
    </li>
  );
}

function Policy({ details, view }: { details: PolicyDetails; view: PolicyView }): ReactNode {
  const { type, bindings = [], findings, migration } = details;
  return (
    <article className="space-y-4">
      <h2 className="text-[14px]">{capitalize(type)} admission policy</h2>
      <Standing {...details} />
      {migration && view.beside && (
        <Section title="Beside a webhook" level={3}>
          <p>
            <WebhookLink {...view.beside} />
          </p>
          <MigrationTable migration={migration} />
        </Section>
      )}
      <FindingList title="Findings" findings={findings} level={3} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        {bindings.length > 0 && (
          <Section title="Bindings, and what they cover" level={3}>
            <ul aria-label="Bindings" className="card divide-y divide-line">
              {bindings.map((binding) => (
                <Binding key={binding.name} {...binding} />
              ))}
            </ul>
          </Section>
        )}
        <Section title="Settings" level={3}>
          <div className="card p-3.5">
            <MatchSettings {...details} />
          </div>
        </Section>
      </div>
    </article>
  );
}

export function PolicyPage(): ReactNode {
  const { name = '' } = usePathSegments();
  return (
    <Loaded query={usePageView('policy', { keepPrevious: true })} isPage>
      {(view) => (
        <Page
          title={<span className="name">{name}</span>}
          actions={
            <UrlSelect
              name="beside"
              label="Webhook to compare with"
              any="Compare with a webhook"
              options={view.webhooks}
              className="max-w-72"
            />
          }
        >
          {view.besideProblem && <Notice tone="warning">{view.besideProblem}</Notice>}
          {view.namesakes.map((details) => (
            <Policy key={details.type} details={details} view={view} />
          ))}
          {view.unread && <p className="text-muted">{view.unread}</p>}
        </Page>
      )}
    </Loaded>
  );
}
