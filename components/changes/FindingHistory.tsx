import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Timestamp } from '@/components/ui/Time';
import { links } from '@/lib/model/links/links';
import type { EpisodeView, FindingRecord } from '@/lib/present/views/episodes';
import { ListSection, Section } from '@/components/ui/Page';
import { ChangeCard } from './ChangeCard';

function EpisodeItem({
  finding,
  from,
  until,
  unseenSince,
  beganUnseen,
  duration,
  calls,
  message,
}: EpisodeView): ReactNode {
  return (
    <li className="space-y-1 px-3 py-2">
      <p>
        <strong className="font-semibold">
          {until ? 'Fired' : 'Firing'} for {duration}
        </strong>
        , from {beganUnseen && 'before '}
        <Timestamp time={from} />
        {until && (
          <>
            {' '}
            to {unseenSince && 'some time after '}
            <Timestamp time={unseenSince ?? until} />
          </>
        )}
        . {calls && `${calls}.`}
      </p>
      {until && (
        <>
          <p className="wrap-anywhere text-muted">{message}</p>
          <AppLink href={links.finding(finding)} at={from} className="link inline-block py-1">
            Open it as it was
          </AppLink>
        </>
      )}
    </li>
  );
}

export function FindingHistory({ episodes, changesBefore }: FindingRecord): ReactNode {
  return (
    <>
      <ListSection title="When it fired">
        {episodes.map((episode) => (
          <EpisodeItem key={episode.from} {...episode} />
        ))}
      </ListSection>
      {(changesBefore.length > 0 || !episodes[0]?.beganUnseen) && (
        <Section title="What changed just before">
          {changesBefore.length === 0 && (
            <p className="text-muted">No change was seen in the half hour before it began.</p>
          )}
          {changesBefore.map((change) => (
            <div key={change.at} className="space-y-1">
              <p className="text-muted">
                <Timestamp time={change.at} />
              </p>
              <ChangeCard {...change} />
            </div>
          ))}
        </Section>
      )}
    </>
  );
}
