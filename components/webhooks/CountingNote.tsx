import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/Notice';
import { Ago } from '@/components/ui/Time';
import type { Counting } from '@/lib/questions/traffic/counting';

/** What stands in the place of figures that are not known. */
export const UNCOUNTED: Record<Counting['state'], string> = {
  off: 'Counters are not read',
  loading: 'Counting…',
  forbidden: 'Counters are forbidden',
  error: 'Counters cannot be read',
  stale: 'Not counted',
  synced: 'Not counted',
};

export function CountingNote({ state, message, readAt }: Counting): ReactNode {
  const text = (
    <>
      {message}{' '}
      {readAt && (
        <>
          Last read <Ago time={readAt} />.
        </>
      )}
    </>
  );
  return state === 'synced' || state === 'loading' || state === 'off' ? (
    <p className="text-sm text-muted">{text}</p>
  ) : (
    <Notice tone="warning">{text}</Notice>
  );
}
