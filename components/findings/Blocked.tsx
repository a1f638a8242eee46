import type { ReactNode } from 'react';
import { Section } from '@/components/ui/Page';
import { Ago, Timestamp } from '@/components/ui/Time';
import type { ObservedFailures } from '@/lib/analysis/checks/check';
import { count } from '@/lib/base/words';

/** What could not go on, in the words of whoever reported it. */
export function Blocked({ blocked, omitted, first, last }: ObservedFailures): ReactNode {
  return (
    <Section title="What is blocked">
      <p className="text-muted">
        First failure <Timestamp time={first} />, latest <Ago time={last} />.
        {blocked.length === 0 && ' No Event names a workload.'}
      </p>
      <ul className="space-y-1.5">
        {blocked.map(({ kind, namespace, name, reporter, quote, count: times }, index) => (
          <li key={index} className="card px-3 py-2">
            <details open={index === 0} className="space-y-1.5">
              <summary>
                {kind} <span className="name">{[namespace, name].filter(Boolean).join('/')}</span>{' '}
                <span className="whitespace-nowrap text-muted">{count(times, 'time')}</span>
              </summary>
              <figure className="space-y-1">
                <blockquote className="name border-l-2 border-edge pl-2.5 text-muted">
                  {quote}
                </blockquote>
                <figcaption className="text-sm text-muted">
                  Reported by {reporter || 'an unnamed source'}
                </figcaption>
              </figure>
            </details>
          </li>
        ))}
      </ul>
      {omitted > 0 && <p className="text-muted">And {omitted} more.</p>}
    </Section>
  );
}
