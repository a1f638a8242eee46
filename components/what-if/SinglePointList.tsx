import type { ReactNode } from 'react';
import { NameLink } from '@/components/ui/AppLink';
import { Notice } from '@/components/ui/Notice';
import { Section } from '@/components/ui/Page';
import { count, listOf } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import type { SinglePoints } from '@/lib/questions/what-if/single-points';

const TITLE = 'Single points of failure';

function LossLink({ loss }: { loss: string }): ReactNode {
  return <NameLink href={links.whatIf({ without: loss })} name={loss} />;
}

export function SinglePointList({ ranked, omitted, unknown }: SinglePoints): ReactNode {
  return (
    <Section title={TITLE}>
      {ranked.length > 0 && (
        <ol aria-label={TITLE} className="card divide-y divide-line">
          {ranked.map(({ loss, within, backends, message, stopsPods, stuck }, index) => (
            <li
              key={loss}
              className="grid gap-x-3 px-3 py-2.5 md:grid-cols-[1.25rem_22rem_minmax(0,1fr)]"
            >
              <span aria-hidden className="text-muted max-md:hidden">
                {index + 1}
              </span>
              <div>
                <LossLink loss={loss} />
                {within.map((larger) => (
                  <div key={larger} className="text-muted">
                    or <LossLink loss={larger} />
                  </div>
                ))}
              </div>
              <div>
                <p className={stopsPods ? 'font-semibold' : ''}>{message}</p>
                <p className="text-muted">
                  Takes down {listOf(backends, 2)}.{' '}
                  {stuck.length > 0 && (
                    <span className="text-warning">
                      {backends.length > 1 ? `${stuck.length} of them` : 'It'} could not come back
                      unaided.
                    </span>
                  )}
                </p>
              </div>
            </li>
          ))}
        </ol>
      )}
      {omitted > 0 && <p className="text-muted">Not listed: {count(omitted, 'lesser one')}.</p>}
      {ranked.length + omitted + unknown.length === 0 && (
        <Notice tone="good">
          No single pod, node or zone would take down a backend that writes depend on.
        </Notice>
      )}
      {unknown.length > 0 && (
        <Notice
          tone="info"
          title={ranked.length > 0 ? 'There may be more.' : 'None is known, but there may be some.'}
        >
          {unknown.join(' ')}
        </Notice>
      )}
    </Section>
  );
}
