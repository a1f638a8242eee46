import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { shortClusterName } from '@/lib/base/names';
import { useClusterIds, usePresentStatus } from '@/lib/client/queries';
import { usePathSegments, useUrlQuery } from '@/lib/client/url-state';
import { placeOf } from './sections';

/** The subject comes first, as a tab shows little. Next's metadata would miss a change of cell. */
export function TabTitle(): ReactNode {
  const page = placeOf(usePathname())?.page.label ?? 'No such page';
  const { id, name, version, type } = usePathSegments();
  const { cell, at } = useUrlQuery();
  const current = usePresentStatus()?.id;
  const ids = useClusterIds();
  const cluster = current && ids.length > 1 && shortClusterName(current, ids);

  const parts = [at && 'Past', id ?? name ?? cell, version ?? type, page, cluster, 'Hookscope'];
  return <title>{parts.filter(Boolean).join(' · ')}</title>;
}
