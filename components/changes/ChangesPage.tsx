'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page, Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import { Timestamp } from '@/components/ui/Time';
import { fullTime, timeText } from '@/lib/base/time';
import { capitalize, count } from '@/lib/base/words';
import { usePageView } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import type { ChangesView } from '@/lib/present/views/changes';
import type { ChangeView, GapView } from '@/lib/present/views/timeline-entries';
import { ChangeCard } from './ChangeCard';
import { RangeFilter } from './RangeFilter';
import { TimeAxisChart } from './TimeAxisChart';

function Moment({
  time,
  actions,
  children,
}: {
  time: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="grid gap-x-4 gap-y-1 md:grid-cols-[10.5rem_minmax(0,1fr)]">
      <div className="text-muted md:pt-2.5">
        <Timestamp time={time} />
        {actions}
      </div>
      {children}
    </li>
  );
}

function BeforeAndAfter({ at, duringGap }: ChangeView): ReactNode {
  const link = (label: string, time: string): ReactNode => (
    <AppLink
      href={links.matrix()}
      at={time}
      className="link py-1"
      aria-label={`The matrix ${label} ${fullTime(at)}`}
    >
      {capitalize(label)}
    </AppLink>
  );
  return (
    <div className="flex gap-3 text-sm">
      {!duringGap && link('before', timeText(Date.parse(at) - 1))}
      {link('after', at)}
    </div>
  );
}

function Gap({ until, cause, wasOff, blindSpot }: GapView): ReactNode {
  if (blindSpot) {
    return (
      <Notice tone="warning" title="Outages could go unseen">
        {until ? (
          <>
            until <Timestamp time={until} />
          </>
        ) : (
          'from here on'
        )}
        . {cause}
      </Notice>
    );
  }
  return (
    <Notice tone="warning" title="Gap.">
      {until ? (
        <>
          Hookscope was {wasOff ? 'not running' : 'disconnected'} until <Timestamp time={until} />.
          Of what happened meanwhile, it saw only the result.
        </>
      ) : (
        'Hookscope is disconnected, and sees no changes.'
      )}{' '}
      {cause}
    </Notice>
  );
}

/** Says why the list ends where it does. */
function ListEnd({ from, subject, history, completeFrom, entries }: ChangesView): ReactNode {
  const nothing =
    entries.length === 0 &&
    `No change ${subject ? `about "${subject}" ` : ''}was seen in this range.`;
  if (history.since >= from && !completeFrom) {
    return (
      <Moment time={history.since}>
        <Notice tone="info">
          {history.incidentsSince
            ? 'Earlier changes were dropped to save space. Outages are kept.'
            : 'The history begins here.'}{' '}
          {nothing}{' '}
          {history.keptIn === 'file'
            ? `It is kept for up to ${count(history.days, 'day')}.`
            : 'It is lost when Hookscope stops, unless that is started with --history DIR.'}
        </Notice>
      </Moment>
    );
  }
  const end = completeFrom ?? from;
  return (
    <Moment time={end}>
      <Notice tone="info">
        {completeFrom ? 'The range holds more than one page lists.' : 'The range begins here.'}{' '}
        {nothing}{' '}
        <AppLink href={links.changes({ to: end, last: 'all', subject })}>
          Show what came before
        </AppLink>
      </Notice>
    </Moment>
  );
}

function Timeline(view: ChangesView): ReactNode {
  return (
    <ol aria-label="Timeline" className="space-y-3">
      {view.entries.map((entry) =>
        entry.kind === 'gap' ? (
          <Moment key={`gap ${entry.from}`} time={entry.from}>
            <Gap {...entry} />
          </Moment>
        ) : (
          <Moment key={entry.at} time={entry.at} actions={<BeforeAndAfter {...entry} />}>
            <ChangeCard {...entry} />
          </Moment>
        ),
      )}
      <ListEnd {...view} />
    </ol>
  );
}

function Earlier({ earlier }: ChangesView): ReactNode {
  return (
    <Section title="Earlier writes">
      <p className="text-muted">
        {earlier.length > 0
          ? 'From managedFields, which keeps only the last write of each field manager, and not the old values.'
          : 'The configurations’ managedFields record no earlier writes.'}
      </p>
      {earlier.length > 0 && (
        <Table
          label="Earlier writes"
          rows={earlier}
          columns={{
            When: ({ time }) => time && <Timestamp time={time} />,
            Configuration: ({ type, configuration }) => (
              <>
                <AppLink
                  href={links.configuration(type, configuration)}
                  className="link name inline-block min-w-52 lg:min-w-96"
                >
                  {configuration}
                </AppLink>
                <span className="block text-sm text-muted">{type}</span>
              </>
            ),
            Manager: ({ name }) => <span className="whitespace-nowrap">{name}</span>,
            'Fields it manages': ({ fields }) => (
              <span className="block max-md:min-w-md wrap-anywhere text-muted">
                {fields.join(', ')}
              </span>
            ),
          }}
        />
      )}
    </Section>
  );
}

export function ChangesPage(): ReactNode {
  const query = usePageView('changes', { keepPrevious: true });
  return (
    <Page
      title="Changes"
      lead="What changed, by which field manager, and what it did to coverage and findings. Newest first."
    >
      {query.data?.isWatched !== false && <RangeFilter range={query.data} />}
      <Loaded query={query}>
        {(view) => (
          <>
            {view.isWatched ? (
              <>
                <TimeAxisChart axis={view.axis} />
                <Timeline {...view} />
              </>
            ) : (
              <Notice tone="info">
                Only a live cluster is watched for changes. To compare files, use Compare.
              </Notice>
            )}
            <Earlier {...view} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
