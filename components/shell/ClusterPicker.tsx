import type { ReactNode } from 'react';
import { shortClusterName } from '@/lib/base/names';
import { useNavigate } from '@/lib/client/navigation';
import { useClusterIds, usePresentStatus } from '@/lib/client/queries';
import { currentUrl } from '@/lib/client/url-state';
import { inCluster } from '@/lib/model/links/links';

export function ClusterPicker(): ReactNode {
  const navigate = useNavigate();
  const current = usePresentStatus()?.id;
  const ids = useClusterIds();
  if (ids.length === 0) return null;
  return (
    <div
      title={current}
      className="flex max-w-fit min-w-10 flex-1 max-sm:max-w-none max-sm:basis-full max-sm:pt-2 xl:flex-initial"
    >
      {current && ids.length === 1 ? (
        <span className="truncate font-mono text-sm text-muted">
          {shortClusterName(current, ids)}
        </span>
      ) : (
        <select
          aria-label="Cluster"
          className="control max-w-68 min-w-0 truncate"
          value={current ?? ''}
          onChange={({ target }) => navigate(inCluster(currentUrl(), target.value))}
        >
          {!current && <option value="">Choose a cluster</option>}
          {ids.map((id) => (
            <option key={id} value={id} title={id}>
              {shortClusterName(id, ids)}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
