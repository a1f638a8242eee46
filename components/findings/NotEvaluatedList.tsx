import { Fragment, type ReactNode } from 'react';
import { NameLink } from '@/components/ui/AppLink';
import { Section } from '@/components/ui/Page';
import { groupBy } from '@/lib/base/collections';
import type { NotEvaluated } from '@/lib/analysis/checks/run';
import { links } from '@/lib/model/links/links';

export function NotEvaluatedList({ items }: { items: readonly NotEvaluated[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title="Not evaluated">
      <ul
        aria-label="Not evaluated"
        className="card divide-y divide-line border-dashed border-edge"
      >
        {[...groupBy(items, ({ reason }) => reason)].map(([reason, alike]) => (
          <li key={reason} className="px-3 py-2.5">
            <p>
              {alike.map(({ check }, index) => (
                <Fragment key={check}>
                  {index > 0 && ', '}
                  <NameLink href={links.check(check)} name={check} />
                </Fragment>
              ))}
            </p>
            <p className="wrap-anywhere text-muted">{reason}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
