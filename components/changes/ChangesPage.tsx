'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page, Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import { Timestamp } from '@/components/ui/Time';
import type { GapView } from '@/lib/present/views/timeline-entries';
import { usePageView } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import type { ChangesView } from '@/lib/present/views/changes';
import { ChangeCard } from './ChangeCard';

function Moment({ time, children }: { time: string; children: ReactNode }): ReactNode {
  return (
    <li className="grid gap-x-4 gap-y-1 md:grid-cols-[10.5rem_minmax(0,1fr)]">
      <span className="text-muted md:pt-2.5">
        <Timestamp time={time} />
      </span>
      {children}
    </li>
  );
}

function Gap({ until, cause }: GapView): ReactNode {
  return (
    <Notice tone="warning" title="Gap.">
      {until ? (
        <>
          Hookscope was disconnected until <Timestamp time={until} />. Of what happened meanwhile,
          it saw only the result.
        </>
      ) : (
        'Hookscope is disconnected, and sees no changes.'
      )}{' '}
      {cause}
    </Notice>
  );
}

function Timeline({ since, entries, dropped }: ChangesView): ReactNode {
  return (
    <ol aria-label="Timeline" className="space-y-3">
      {entries.map((entry) =>
        entry.kind === 'gap' ? (
          <Moment key={`gap ${entry.from}`} time={entry.from}>
            <Gap {...entry} />
          </Moment>
        ) : (
          <Moment key={entry.at} time={entry.at}>
            <ChangeCard {...entry} />
          </Moment>
        ),
      )}
      <Moment time={since}>
        <Notice tone="info">
          Hookscope started to watch. {entries.length === 0 && 'It has seen no change since.'}{' '}
          {dropped > 0 && `The oldest ${dropped} entries were dropped.`}
        </Notice>
      </Moment>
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
                  className="link name inline-block min-w-40 lg:min-w-96"
                >
                  {configuration}
                </AppLink>
                <span className="block text-sm text-muted">{type}</span>
              </>
            ),
            Manager: ({ name }) => <span className="whitespace-nowrap">{name}</span>,
            'Fields it manages': ({ fields }) => (
              <span className="wrap-anywhere text-muted">{fields.join(', ')}</span>
            ),
          }}
        />
      )}
    </Section>
  );
}

export function ChangesPage(): ReactNode {
  return (
    <Page
      title="Changes"
      lead="What changed, by which field manager, and what it did to coverage and findings. Newest first."
    >
      <Loaded query={usePageView('changes')}>
        {(view) => (
          <>
            {view.isWatched ? (
              <Timeline {...view} />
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
