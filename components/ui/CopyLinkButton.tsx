import type { ReactNode } from 'react';
import { usePresentStatus } from '@/lib/client/queries';
import { currentUrl, useClusterParameter } from '@/lib/client/url-state';
import { inCluster } from '@/lib/model/links/links';
import { CopyButton } from './CopyButton';

/** The link always names the cluster, because the server's default cluster may change. */
export function CopyLinkButton({ label }: { label: string }): ReactNode {
  const status = usePresentStatus();
  const cluster = useClusterParameter() ?? status?.id;
  return (
    <CopyButton label={label} text={() => location.origin + inCluster(currentUrl(), cluster)} />
  );
}
