'use client';

import type { ReactNode } from 'react';
import { FindingHistory } from '@/components/changes/FindingHistory';
import { Steps } from '@/components/incidents/Steps';
import { AppLink, ButtonLink } from '@/components/ui/AppLink';
import { CopyableCode } from '@/components/ui/Code';
import { viewPage } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { CardSection, Page, Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import { TeamRunbookLink } from '@/components/ui/TeamRunbookLink';
import type { Subject } from '@/lib/analysis/checks/check';
import { useAtParameter } from '@/lib/client/url-state';
import { links, objectLink } from '@/lib/model/links/links';
import { typeOfKind } from '@/lib/model/snapshot/snapshot';
import type { FindingPageView, FindingView } from '@/lib/present/views/findings';
import { Blocked } from './Blocked';
import { FixDetails } from './FixDetails';
import { AcceptanceNotice, SeverityBadge } from './SeverityBadge';
import { Since } from './Since';

function linksFor({ kind, name, webhook }: Subject): [href: string, label: string][] {
  const href = objectLink(kind, name);
  if (!href) return [];
  if (kind === 'CustomResourceDefinition') return [[href, name]];
  if (!kind.endsWith('WebhookConfiguration')) return [[href, `${name} (${kind})`]];
  const type = typeOfKind(kind);
  const configuration: [string, string] = [href, `${name} (${type} configuration)`];
  return webhook
    ? [[links.webhook({ type, configuration: name, webhook }), webhook], configuration]
    : [configuration];
}

function Related({ subjects, resources }: FindingView): ReactNode {
  const related = new Map([
    ...subjects.flatMap(linksFor),
    ...resources.map((name) => [links.resource(name), name] as const),
  ]);
  return (
    <ul className="card px-3 py-2">
      {[...related].map(([href, label]) => (
        <li key={href}>
          <AppLink href={href} className="link name inline-block py-1">
            {label}
          </AppLink>
        </li>
      ))}
    </ul>
  );
}

/** The contact comes from `hookscope.yaml`, which admits only http, https and mailto. */
function Team({ team, contact }: FindingView): ReactNode {
  if (!team) return null;
  return (
    <Section title="Team">
      <div className="card px-3 py-2 wrap-anywhere">
        <AppLink href={links.findings({ team })} className="link block py-1">
          {team}
        </AppLink>
        {contact && (
          <p className="py-1">
            Contact:{' '}
            <a href={contact} rel="noreferrer" className="link">
              {contact.replace(/^mailto:/, '')}
            </a>
          </p>
        )}
      </div>
    </Section>
  );
}

function Finding(finding: FindingPageView): ReactNode {
  const {
    id,
    title,
    check,
    severity,
    message,
    accepted,
    evidence,
    fix,
    diagnose,
    location,
    runbook,
    wayOut,
    record,
    incident,
  } = finding;
  const blocked = finding.failures ?? finding.denials;
  const isNow = !useAtParameter();
  return (
    <Page
      title={title}
      badge={
        <>
          <SeverityBadge {...finding} />
          <Since {...finding} />
        </>
      }
      lead={<span className="name">{id}</span>}
      actions={
        <>
          <TeamRunbookLink href={runbook} />
          <ButtonLink href={links.check(check)}>Runbook</ButtonLink>
        </>
      }
    >
      <Notice tone={accepted ? 'accepted' : severity}>{message}</Notice>
      {incident && (
        <p>
          Part of the incident{' '}
          <AppLink href={links.incident(incident.id)} className="link font-semibold">
            {incident.title}
          </AppLink>
          , whose steps cover all its findings.
        </p>
      )}
      <AcceptanceNotice accepted={accepted} />
      <div className="grid items-start gap-5 lg:grid-cols-[2fr_1fr]">
        <div className="min-w-0 space-y-5">
          {isNow && wayOut ? (
            <Section title="Mitigation, safest first">
              <Steps
                level={3}
                steps={[{ action: 'cure', title: 'Remove the cause', ...fix }, ...wayOut]}
              />
            </Section>
          ) : (
            <CardSection title="Fix">
              <FixDetails fix={fix} finding={id} sourceChanges={finding.sourceChanges} />
            </CardSection>
          )}
          {isNow && (
            <Section title="Check it with kubectl">
              <CopyableCode label="Diagnostic command">{diagnose}</CopyableCode>
            </Section>
          )}
          <Section title="Evidence">
            <Table
              label="Evidence"
              rows={evidence}
              columns={{
                Field: ({ field }) => <span className="name">{field}</span>,
                Observed: ({ value }) => <span className="name">{value}</span>,
              }}
            />
            {location && (
              <p className="name text-muted">
                {location.file}:{location.line}
              </p>
            )}
          </Section>
        </div>
        <div className="min-w-0 space-y-5">
          <Team {...finding} />
          {blocked && <Blocked {...blocked} />}
          {record && <FindingHistory {...record} />}
          <Section title="Affected objects">
            <Related {...finding} />
          </Section>
        </div>
      </div>
    </Page>
  );
}

export const FindingPage = viewPage('finding', Finding);
