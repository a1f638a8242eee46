import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Placeholder } from '@/components/ui/Placeholder';
import { fullTime } from '@/lib/base/time';
import { useMoment } from '@/lib/client/queries';
import { useAtParameter, useUrlQuery } from '@/lib/client/url-state';
import { links, withQuery } from '@/lib/model/links/links';

function BackToNow({ className }: { className: string }): ReactNode {
  return (
    <AppLink href={withQuery(usePathname(), useUrlQuery())} at="" className={className}>
      Back to now
    </AppLink>
  );
}

/** Drawn from the URL alone, so that it is there before anything else has loaded. */
export function PastBanner(): ReactNode {
  const at = useAtParameter();
  const { data, error } = useMoment();
  if (!at || error) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 bg-link px-5 py-2 text-surface">
      <p className="min-w-0 flex-1 max-sm:basis-full">
        <strong className="text-[15px] font-semibold">
          This is the past: {data?.asOf ? fullTime(data.asOf.time) : at}.
        </strong>{' '}
        The cluster may have changed since, so no commands are offered.{' '}
        {data?.asOf?.eventsSampled &&
          'Only a sample of the Events was kept, so more may have been blocked than is listed.'}
      </p>
      <BackToNow className="control font-semibold text-ink" />
    </div>
  );
}

/** Stands in for any page whose time the history does not hold. */
export function UnlessUnrecorded({ children }: { children: ReactNode }): ReactNode {
  const { error } = useMoment();
  if (!error || error.code === 'unknown-cluster') return children;
  return (
    <Placeholder role="alert" title="That time cannot be shown" isPage>
      <p className="wrap-anywhere">{error.message}</p>
      <p className="flex justify-center gap-2 pt-2">
        <BackToNow className="control text-ink" />
        <AppLink href={links.changes({ last: 'all' })} at="" className="control text-ink">
          See what is recorded
        </AppLink>
      </p>
    </Placeholder>
  );
}
