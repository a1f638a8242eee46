'use client';

import type { ReactNode } from 'react';
import { AcceptanceNotice } from '@/components/findings/SeverityBadge';
import { ButtonLink, NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Snippet } from '@/components/ui/Code';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { asName, Facts } from '@/components/ui/Facts';
import { UrlInput } from '@/components/ui/Filters';
import { viewPage } from '@/components/ui/Loaded';
import { Notices } from '@/components/ui/Notice';
import { ListSection, Page, Section } from '@/components/ui/Page';
import { Table, TableSection } from '@/components/ui/Table';
import type { ReportedGuard } from '@/lib/analysis/report/requirements-document';
import { links } from '@/lib/model/links/links';
import type { RequirementView } from '@/lib/present/views/requirements';
import { Names, NamespaceMark, RequirementBadge } from './States';
import { Bypasses } from './Bypasses';

function Remarks({ errors, notEvaluated, accepted, failing, notes }: RequirementView): ReactNode {
  return (
    <>
      <Notices tone="warning" title="Error in hookscope.yaml:" texts={errors} />
      <Notices tone="warning" texts={failing} />
      <Notices tone="info" title="Not judged:" texts={notEvaluated} />
      <AcceptanceNotice accepted={accepted} />
      <Notices tone="info" texts={notes} />
    </>
  );
}

function Gaps({ gaps }: RequirementView): ReactNode {
  return (
    <ListSection title="Gaps">
      {gaps.map(({ reason, message, requests, namespaces, fix, exemptions }, index) => (
        <li key={index} className="space-y-2 p-3.5 wrap-anywhere">
          <p>
            <Badge tone="warning">{reason}</Badge> {message}
          </p>
          <Facts
            items={{
              Requests: requests.join('; '),
              Namespaces: namespaces.total > 0 && <Names {...namespaces} />,
              Fix: fix,
            }}
          />
          {exemptions && (
            <Snippet
              title="To exempt them, add to the requirement in hookscope.yaml"
              text={exemptions}
            />
          )}
        </li>
      ))}
    </ListSection>
  );
}

function GuardName({ name, configuration, binding }: ReportedGuard): ReactNode {
  if (configuration === undefined) {
    return (
      <>
        <NameLink href={links.policy(name, 'validating')} name={name} />{' '}
        <span className="text-muted">policy, binding {binding}</span>
      </>
    );
  }
  return (
    <NameLink
      href={links.webhook({ type: 'validating', configuration, webhook: name })}
      name={name}
    />
  );
}

function Guards({ guards }: RequirementView): ReactNode {
  return (
    <TableSection
      label="Guards"
      rows={guards}
      columns={{
        Guard: (guard) => <GuardName {...guard} />,
        Part: ({ enforces }) => (enforces ? 'Enforces' : 'Falls short'),
        'Failure policy': ({ failurePolicy }) => failurePolicy,
        Namespaces: ({ namespaceSelector }) => asName(namespaceSelector) || 'All',
      }}
    />
  );
}

function Namespaces({ tally, namespaces }: RequirementView): ReactNode {
  if (!tally) return null;
  return (
    <Section title="Namespaces">
      <UrlInput name="q" label="Filter by namespace" className="w-full max-w-xs" />
      {namespaces.length === 0 ? (
        <p className="text-muted">It selects no such namespace.</p>
      ) : (
        <Table
          label="Namespaces"
          rows={namespaces}
          columns={{
            State: ({ state }) => <NamespaceMark state={state} />,
            Count: ({ total }) => total,
            Names: (sample) => <Names {...sample} />,
          }}
        />
      )}
    </Section>
  );
}

function Requirement(view: RequirementView): ReactNode {
  const { name, statement, finding, bypasses, omittedBypasses } = view;
  return (
    <Page
      title={name}
      badge={<RequirementBadge {...view} />}
      lead={statement}
      actions={
        <>
          {finding && <ButtonLink href={links.finding(finding)}>Finding</ButtonLink>}
          <ExportMenu page="requirements" name={name} />
        </>
      }
    >
      <Remarks {...view} />
      <Gaps {...view} />
      <Guards {...view} />
      <Bypasses bypasses={bypasses} omitted={omittedBypasses} />
      <Namespaces {...view} />
    </Page>
  );
}

export const RequirementPage = viewPage('requirement', Requirement, { keepPrevious: true });
