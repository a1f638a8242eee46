'use client';

import type { ReactNode } from 'react';
import { BlockedList } from '@/components/findings/Blocked';
import { SeverityBadge } from '@/components/findings/SeverityBadge';
import { DownloadButton } from '@/components/ui/DownloadButton';
import { viewPage } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { TeamRunbookLink } from '@/components/ui/TeamRunbookLink';
import type { IncidentView } from '@/lib/present/views/incident';
import { IncidentFacts } from './IncidentFacts';
import { IncidentFindings, OtherOutages, OwnChanges } from './IncidentHistory';
import { PastIncident } from './PastIncident';
import { Steps } from './Steps';
import { UncheckedWrites } from './UncheckedWrites';

function Incident(incident: IncidentView): ReactNode {
  const { title, severity, effect, runbook, steps, objects, blocked, findings } = incident;
  const { since, beganUnseen, record, writes } = incident;
  const isStartKnown = since && !beganUnseen;
  return (
    <Page
      isWide
      title={title}
      badge={<SeverityBadge severity={severity} />}
      lead={`${effect}.`}
      actions={
        <>
          <TeamRunbookLink href={runbook} />
          {record && <DownloadButton href={record.exportHref}>Export timeline</DownloadButton>}
        </>
      }
    >
      <IncidentFacts {...incident} />
      <div className="grid items-start gap-5 lg:grid-cols-[7fr_3fr]">
        <Section title="Mitigation, safest first">
          <Steps steps={steps} level={3} />
        </Section>
        <div className="min-w-0 space-y-5">
          <OwnChanges
            title={isStartKnown ? 'Changed just before' : 'Changed before it was first seen'}
            changes={record?.changesBefore}
            writes={writes}
            none={record?.noChange}
          />
          {incident.quotes.map(({ field, value }) => (
            <Section key={value} title={field}>
              <p className="card name px-3 py-2.5">{value}</p>
            </Section>
          ))}
          {objects.length > 0 && (
            <Section title="Blocked">
              <BlockedList blocked={objects} omitted={blocked - objects.length} />
            </Section>
          )}
          {incident.failsOpen && <UncheckedWrites from={since} beganUnseen={beganUnseen} />}
          <IncidentFindings findings={findings} />
          <OtherOutages others={record?.others} />
        </div>
      </div>
    </Page>
  );
}

export const IncidentPage = viewPage('incident', (view) =>
  'past' in view ? <PastIncident {...view.past} /> : <Incident {...view} />,
);
