'use client';

import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { ResourceList } from '@/components/resources/ResourceList';
import { asName, Facts } from '@/components/ui/Facts';
import { UrlSelect } from '@/components/ui/Filters';
import { viewPage } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { MatchSettings } from '@/components/webhooks/MatchSettings';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { capitalize, count, listOf } from '@/lib/base/words';
import { usePathSegments } from '@/lib/client/url-state';
import { enforces } from '@/lib/model/snapshot/enforcement';
import type {
  BindingDetails,
  FailedValidations,
  PolicyDetails,
  PolicyView,
} from '@/lib/present/views/policy';
import { CardSection, Page, Section } from '@/components/ui/Page';
import { EnforcementLabel } from './EnforcementLabel';
import { MigrationTable } from './MigrationTable';
import { PolicyLogic } from './PolicyLogic';

function whyNotEnforced([first]: readonly BindingDetails[]): string {
  if (!first) return 'It has no binding, so it does nothing.';
  return first.noValidations
    ? 'It has only audit annotations and no validations, so it admits everything.'
    : 'No binding has Deny, so a request that breaks this policy is still admitted.';
}

function Standing({ bindings, trouble }: PolicyDetails): ReactNode {
  if (!bindings) {
    return (
      <Notice tone="warning" title="Unknown.">
        The bindings could not be read, so it is not known where this policy applies.
      </Notice>
    );
  }
  const effect = bindings.find(({ misconfigured }) => misconfigured)?.misconfigured;
  if (effect) {
    const isRefusing = effect === 'refused';
    return (
      <Notice
        tone={isRefusing ? 'critical' : 'warning'}
        title={isRefusing ? 'It refuses requests.' : 'It is skipped.'}
      >
        {trouble}
      </Notice>
    );
  }
  if (bindings.some(enforces)) return null;
  return (
    <Notice tone="info" title="Not enforced.">
      {whyNotEnforced(bindings)}
    </Notice>
  );
}

function describeCounts({ denied, audited, warned }: FailedValidations): string {
  const parts = Object.entries({ denied, audited, warned }).filter(([, amount]) => amount > 0);
  return listOf(parts.map(([verb, amount]) => `${amount} ${verb}`)) || 'None';
}

function Binding(binding: BindingDetails): ReactNode {
  const { name, resources, namespaces, selectors, parameters, dependence, counts } = binding;
  const isLenient = !binding.actions.includes('Deny') && !binding.misconfigured;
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
          namespaceSelector: asName(selectors.namespace),
          objectSelector: asName(selectors.object),
          Parameters: parameters && (
            <>
              <p className="wrap-anywhere">{parameters}</p>
              {dependence && !binding.misconfigured && (
                <p className="text-muted">{dependence} Parameters are not read.</p>
              )}
            </>
          ),
          'Failed validations': counts && describeCounts(counts),
          'Would have denied': counts && isLenient && count(counts.wouldDeny, 'time'),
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
            {type === 'validating' && (
              <p className="text-muted">
                {view.counting}
                {bindings.some(({ counts }) => counts) &&
                  ' A request counts once for each validation that it fails, and one that passes is not counted.'}
              </p>
            )}
          </Section>
        )}
        <CardSection title="Settings" level={3}>
          <MatchSettings {...details} />
        </CardSection>
      </div>
      <PolicyLogic {...details} />
    </article>
  );
}

function PoliciesOfName(view: PolicyView): ReactNode {
  const { name = '' } = usePathSegments();
  return (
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
  );
}

export const PolicyPage = viewPage('policy', PoliciesOfName, { keepPrevious: true });
