import type { ReactNode } from 'react';
import { ChangedObject } from '@/components/changes/ChangeCard';
import { AppLink } from '@/components/ui/AppLink';
import { ListSection, Section } from '@/components/ui/Page';
import { Timestamp } from '@/components/ui/Time';
import { links } from '@/lib/model/links/links';
import type { IncidentRecord, OutageView } from '@/lib/present/views/outages';
import type { ChangeView } from '@/lib/present/views/timeline-entries';
import type { Write } from '@/lib/questions/changes/entry';

interface ChangesProps {
  title: string;
  changes?: readonly ChangeView[];
  writes?: readonly Write[];
  /** Shown if there are none. Without it, the section is left out. */
  none?: string;
}

export function OwnChanges({ title, changes = [], writes = [], none }: ChangesProps): ReactNode {
  if (changes.length + writes.length === 0) {
    return (
      none && (
        <Section title={title}>
          <p className="card px-3 py-2 text-muted">{none}</p>
        </Section>
      )
    );
  }
  return (
    <ListSection title={title}>
      {changes.map(({ at, duringGap, objects }) => (
        <li key={at} className="space-y-1 px-3 py-2 wrap-anywhere">
          <p className="text-sm text-muted">
            {duringGap && 'During a gap, before '}
            <Timestamp time={at} />
          </p>
          {objects.map((object) => (
            <ChangedObject key={object.kind + object.name} {...object} />
          ))}
        </li>
      ))}
      {writes.map(({ at, manager, kind, name }) => (
        <li key={`${manager} ${kind} ${name}`} className="space-y-1 px-3 py-2 wrap-anywhere">
          <p className="text-sm text-muted">
            <Timestamp time={at} />, from managedFields
          </p>
          <p>
            {kind} <span className="name">{name}</span> was written by{' '}
            <strong className="font-semibold">{manager}</strong>
          </p>
        </li>
      ))}
    </ListSection>
  );
}

export function IncidentFindings({ findings }: Pick<IncidentRecord, 'findings'>): ReactNode {
  return (
    <ListSection title="Findings in this incident">
      {findings.map(({ id, title }) => (
        <li key={id} className="px-3 py-2">
          <AppLink href={links.finding(id)}>{title}</AppLink>
        </li>
      ))}
    </ListSection>
  );
}

export function OtherOutages({ others = [] }: { others?: readonly OutageView[] }): ReactNode {
  return (
    others.length > 0 && (
      <Section title="Its other outages">
        <ul
          aria-label="Its other outages"
          className="card max-h-80 divide-y divide-line overflow-auto"
        >
          {others.map(({ href, from, until, cause, duration }) => (
            <li key={from} className="px-3 py-2">
              <AppLink href={href}>
                <Timestamp time={from} />
              </AppLink>
              <p className="wrap-anywhere text-muted">
                {cause}, for {duration}
                {!until && ' so far'}
              </p>
            </li>
          ))}
        </ul>
      </Section>
    )
  );
}
