import type { ReactNode } from 'react';
import type { Finding } from '@/lib/analysis/report/findings';
import { clockTime } from '@/lib/base/words';
import { useClusterStatus } from '@/lib/client/queries';

/** The date is left out on the day that the page shows. */
export function Since({ since, beganUnseen }: Pick<Finding, 'since' | 'beganUnseen'>): ReactNode {
  const today = useClusterStatus()?.observedAt.slice(0, 10);
  if (!since) return null;
  const day = new Date(since).toISOString().slice(0, 10);
  return (
    <span className="ml-2 text-sm font-normal whitespace-nowrap text-muted">
      {' '}
      since {beganUnseen && 'before '}
      <time dateTime={since}>
        {day !== today && `${day} `}
        {clockTime(since)}
      </time>
    </span>
  );
}
