'use client';

import type { ReactNode } from 'react';
import { BlockedList } from '@/components/findings/Blocked';
import { IncidentRows } from '@/components/incidents/IncidentRows';
import { Chains } from '@/components/resources/Chains';
import { AppLink, ButtonLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { viewPage } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { Sign } from '@/components/ui/Sign';
import { TableSection } from '@/components/ui/Table';
import { links } from '@/lib/model/links/links';
import type { NamespaceGuard, NamespaceView } from '@/lib/present/views/namespace';

const CALM =
  'No admission error is seen here. If pods exist but do not run, look at their own Events: scheduling, images and volumes are not admission.';

function Status({ incidents, blocked, otherRefusals, blindSpot }: NamespaceView): ReactNode {
  const isCalm = incidents.length + blocked.blocked.length + otherRefusals.length === 0;
  if (incidents.length === 0 && !isCalm && !blindSpot) return null;
  return (
    <section aria-label="Verdict" className="card divide-y divide-line">
      {incidents.length > 0 && <IncidentRows incidents={incidents} />}
      {(isCalm || blindSpot) && (
        <p className="flex gap-2.5 px-3.5 py-2 leading-5.5">
          <Sign of={blindSpot ? 'unknown' : 'calm'} />
          {blindSpot ? `Something may be blocked here unseen. ${blindSpot}` : CALM}
        </p>
      )}
    </section>
  );
}

interface GuardsProps {
  title: string;
  remark: string;
  rows: readonly NamespaceGuard[];
}

function Guards({ title, remark, rows }: GuardsProps): ReactNode {
  return (
    <TableSection
      label={title}
      rows={rows}
      columns={{
        Application: ({ id, name }) => <AppLink href={links.application(id)}>{name}</AppLink>,
        Guards: ({ guards }) => guards,
        [remark]: (row) => <span className="wrap-anywhere">{row.remark}</span>,
      }}
    />
  );
}

function Namespace(view: NamespaceView): ReactNode {
  const {
    name,
    labels,
    isTerminating,
    logPeriod,
    blocked,
    otherRefusals,
    pod,
    guards,
    exemptions,
  } = view;
  return (
    <Page
      isWide
      title={`Namespace ${name}`}
      badge={isTerminating && <Badge tone="warning">Terminating</Badge>}
      lead={labels.length > 0 && <span className="name">{labels.join('  ·  ')}</span>}
      actions={
        <>
          <ButtonLink href={links.matrix({ namespace: name })}>
            Matrix for this namespace
          </ButtonLink>
          <ButtonLink href={links.auditLog({ namespace: name, ...logPeriod })}>
            Read its audit log
          </ButtonLink>
        </>
      }
    >
      <Status {...view} />
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <div className="min-w-0 space-y-5">
          {blocked.blocked.length > 0 && (
            <Section title="Blocked here">
              <BlockedList {...blocked} />
            </Section>
          )}
          {otherRefusals.length > 0 && (
            <Section title="Refused lately, but not by a webhook or policy">
              <BlockedList blocked={otherRefusals} omitted={0} />
            </Section>
          )}
          {pod && (
            <Section title="What a new pod meets">
              <Chains resource="pods" target={pod} namespace={name} />
            </Section>
          )}
        </div>
        <div className="min-w-0 space-y-5">
          <Guards title="Not applied here" remark="Why" rows={exemptions} />
          <Guards title="Applied here" remark="When it fails" rows={guards} />
        </div>
      </div>
    </Page>
  );
}

export const NamespacePage = viewPage('namespace', Namespace);
