import type { ReactNode } from 'react';
import { IncidentRows } from '@/components/incidents/IncidentRows';
import { AppLink, NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Section } from '@/components/ui/Page';
import { ShortList } from '@/components/ui/ShortList';
import { Ago } from '@/components/ui/Time';
import { count } from '@/lib/base/words';
import { usePageView } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { RecentRow, TriageView } from '@/lib/present/views/triage';
import { DiagnosisCard } from './DiagnosisCard';

function Row({
  id,
  guard,
  what,
  message,
  blocked,
  isOver,
  last,
  count: tries,
}: RecentRow): ReactNode {
  const isOpen = useUrlQuery().recent === id;
  const toggle = (): void =>
    setUrlQuery({ recent: isOpen ? undefined : id, namespace: undefined, candidate: undefined });
  return (
    <li className={`flex items-center gap-4 px-3.5 py-2 ${isOpen ? 'bg-selected' : ''}`}>
      <div className="min-w-0 flex-1">
        <p>
          <strong className="font-semibold">{what}</strong> <span className="name">{guard}</span>{' '}
          {isOver ? (
            <Badge tone="good">Its pods exist now</Badge>
          ) : (
            blocked && <span className="text-muted">· {blocked}</span>
          )}
        </p>
        {message && <p className="name truncate text-muted">{message}</p>}
      </div>
      <p className="whitespace-nowrap text-muted max-md:hidden">
        {count(tries, 'try', 'tries')}, last <Ago time={last} />
      </p>
      <button
        type="button"
        className="control"
        aria-expanded={isOpen}
        aria-label={`Diagnose: ${what} ${guard ?? ''}`}
        onClick={toggle}
      >
        Diagnose
      </button>
    </li>
  );
}

function Counted({ counted }: Pick<TriageView, 'counted'>): ReactNode {
  const items = counted.map(({ webhook, denied }) => (
    <>
      <NameLink href={links.webhookNamed(webhook)} name={webhook} />{' '}
      <span className="text-muted">{denied}</span>
    </>
  ));
  return (
    <div>
      <p className="text-muted">
        Denied in the last 5 minutes with no Event, as for a person, an eviction or the garbage
        collector. The <AppLink href={links.auditLog()}>audit log</AppLink> says whose they were.
      </p>
      <ShortList items={items} />
    </div>
  );
}

export function RecentErrors(): ReactNode {
  const query = usePageView('triage', { keepPrevious: true });
  const isChosen = useUrlQuery().recent !== undefined;
  return (
    <Loaded query={query}>
      {({ recent, omitted, caveat, counted, diagnosis, incidents }) => (
        <>
          <Section title="Recent denials and failures">
            {caveat && (
              <Notice tone="info" title="Unknown.">
                {caveat}
              </Notice>
            )}
            {!caveat && recent.length === 0 && (
              <p className="text-muted">No Event of the last 20 minutes reports one.</p>
            )}
            <ul className="card divide-y divide-line empty:hidden">
              {recent.map((row) => (
                <Row key={row.id} {...row} />
              ))}
              {omitted > 0 && <li className="px-3.5 py-2 text-muted">And {omitted} more.</li>}
            </ul>
            {counted.length > 0 && <Counted counted={counted} />}
          </Section>
          {isChosen && diagnosis && <DiagnosisCard {...diagnosis} />}
          {isChosen && !diagnosis && !query.isPlaceholderData && (
            <Notice tone="info">No Event reports the error of this link any more.</Notice>
          )}
          {incidents.length > 0 && (
            <Section title="Failing now">
              <div className="card divide-y divide-line">
                <IncidentRows incidents={incidents} />
              </div>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
