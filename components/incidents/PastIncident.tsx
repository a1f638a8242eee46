import type { ReactNode } from 'react';
import { AppLink, ButtonLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { DownloadButton } from '@/components/ui/DownloadButton';
import { Notice } from '@/components/ui/Notice';
import { Page, Section } from '@/components/ui/Page';
import { Timestamp } from '@/components/ui/Time';
import { capitalize } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import type { PastIncidentView } from '@/lib/present/views/incident';
import type { OutageView } from '@/lib/present/views/outages';
import { describeBlocked, Fact, FactRow } from './IncidentFacts';
import { IncidentFindings, OtherOutages, OwnChanges } from './IncidentHistory';
import { UncheckedWrites } from './UncheckedWrites';

function Facts(outage: OutageView): ReactNode {
  const { cause, severity, blocked, calls, from, beganUnseen, duration, team } = outage;
  const { until, unseenSince } = outage;
  const end = unseenSince ?? until;
  return (
    <FactRow>
      <Fact label="Cause" value={cause}>
        {capitalize(severity)} at its worst
      </Fact>
      <Fact label="Lasted" value={capitalize(duration)}>
        From {beganUnseen && 'before '}
        <Timestamp time={from} />
      </Fact>
      <Fact label="Ended" value={until && !unseenSince ? 'Yes' : 'Not seen'}>
        {unseenSince ? 'Last seen at' : 'At'} {end && <Timestamp time={end} />}
      </Fact>
      <Fact label="Blocked" value={describeBlocked(blocked)}>
        {calls}
      </Fact>
      <Fact label="Team" value={team ?? 'Not known'} />
    </FactRow>
  );
}

export function PastIncident(record: PastIncidentView['past']): ReactNode {
  const { outage, changesBefore, changesAtEnd, others, findings, exportHref } = record;
  const { id, title, until, effect, message, flapping, mergedInto, describedAt } = outage;
  const state = mergedInto ? 'Merged' : 'Over';
  return (
    <Page
      isWide
      title={title}
      badge={
        <Badge tone={until && !mergedInto ? 'good' : 'info'}>{until ? state : 'Unknown'}</Badge>
      }
      lead={`At the time: ${effect}.`}
      actions={
        <>
          <ButtonLink href={links.incident(id)} at={describedAt}>
            Open it as it was
          </ButtonLink>
          <DownloadButton href={exportHref}>Export timeline</DownloadButton>
        </>
      }
    >
      {!until && (
        <Notice tone="warning" title="It may not be over.">
          Hookscope cannot see now what it needs to tell.
        </Notice>
      )}
      {mergedInto && (
        <Notice tone="info">
          It turned out to be a part of{' '}
          <AppLink href={links.incident(mergedInto, until)}>another incident</AppLink>.
        </Notice>
      )}
      <Facts {...outage} />
      <div className="grid items-start gap-5 lg:grid-cols-[7fr_3fr]">
        <div className="min-w-0 space-y-5">
          <Section title="What happened">
            <p className="card px-3 py-2 wrap-anywhere">
              {message} {flapping}
            </p>
          </Section>
          <OwnChanges
            title="Changed just before"
            changes={changesBefore}
            writes={outage.writtenBefore}
            none={record.noChange}
          />
          <OwnChanges title="Changed before it ended" changes={changesAtEnd} />
        </div>
        <div className="min-w-0 space-y-5">
          {record.failsOpen && <UncheckedWrites {...outage} />}
          <IncidentFindings findings={findings} />
          <OtherOutages others={others} />
        </div>
      </div>
    </Page>
  );
}
