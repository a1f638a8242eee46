import { usePathname, useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { CopyButton } from '@/components/ui/CopyButton';
import { useClusters, useClusterStatus } from '@/lib/client/queries';
import { useClusterParameter } from '@/lib/client/url-state';
import { inCluster, links } from '@/lib/model/links/links';
import { AUTH_PATHS } from '@/lib/server/auth/paths';
import type { ClusterStatus } from '@/lib/present/views/fleet';
import { Search } from './Search';
import { StatusLight } from './StatusLight';
import { toggleTheme } from './theme';

/** Each tab, with the other sections that it stands for. */
const TABS = [
  { label: 'Matrix', href: links.matrix(), also: '/resources' },
  { label: 'Findings', href: links.findings() },
  { label: 'Webhooks', href: links.webhooks(), also: '/configurations' },
  { label: 'Triage', href: links.triage() },
  { label: 'Simulate', href: links.simulate() },
  { label: 'Changes', href: links.changes() },
  { label: 'Compare', href: links.diff() },
  { label: 'Checks', href: links.checks() },
  { label: 'Clusters', href: links.clusters() },
];

function FindingCount({ findings }: Pick<ClusterStatus, 'findings'>): ReactNode {
  const tone = (['critical', 'warning'] as const).find((severity) => findings?.[severity]);
  return (
    tone && (
      <Badge tone={tone}>
        {findings?.[tone]}
        <span className="sr-only"> {tone}</span>
      </Badge>
    )
  );
}

function Tabs({ status }: { status?: ClusterStatus }): ReactNode {
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav
      aria-label="Pages"
      className="order-last -mx-2.5 flex basis-full overflow-x-auto min-[1280px]:order-none min-[1280px]:mx-0 min-[1280px]:basis-auto"
    >
      {TABS.map(({ label, href, also }) => (
        <AppLink
          key={href}
          href={href}
          aria-current={section === href || section === also ? 'page' : undefined}
          className="mx-2.5 flex h-9 items-center gap-1.5 border-y-2 border-transparent text-muted -outline-offset-2 hover:text-ink aria-[current]:border-b-ink aria-[current]:font-medium aria-[current]:text-ink min-[1280px]:h-12"
        >
          {label}
          {label === 'Findings' && <FindingCount findings={status?.findings} />}
        </AppLink>
      ))}
    </nav>
  );
}

function ClusterPicker({ status }: { status?: ClusterStatus }): ReactNode {
  const router = useRouter();
  const clusters = useClusters().data?.clusters ?? [];
  if (status && clusters.length === 1) {
    return <span className="max-w-44 truncate font-mono text-sm text-muted">{status.id}</span>;
  }
  if (clusters.length === 0) return null;
  return (
    <select
      aria-label="Cluster"
      className="control max-w-44"
      value={status?.id ?? ''}
      onChange={({ target }) =>
        router.push(inCluster(location.pathname + location.search, target.value))
      }
    >
      {!status && <option value="">Choose a cluster</option>}
      {clusters.map(({ id }) => (
        <option key={id} value={id}>
          {id}
        </option>
      ))}
    </select>
  );
}

export function Header({
  isConnected,
  viewer,
}: {
  isConnected: boolean;
  viewer?: string;
}): ReactNode {
  const status = useClusterStatus();
  const cluster = useClusterParameter() ?? status?.id;
  return (
    <div className="flex flex-wrap items-center gap-x-3 border-b border-line bg-surface px-5">
      <AppLink href={links.matrix()} className="flex h-12 items-center text-[15px] font-bold">
        Hookscope
      </AppLink>
      <ClusterPicker status={status} />
      <Tabs status={status} />
      <div className="ml-auto flex items-center gap-2 py-1">
        {status && (
          <AppLink href={links.clusters()} className="mr-1 py-1 text-muted hover:text-ink">
            <StatusLight status={status} isConnected={isConnected} />
          </AppLink>
        )}
        <Search />
        <button
          type="button"
          className="control"
          aria-label="Switch between light and dark"
          onClick={toggleTheme}
        >
          <span className="size-3.5 rounded-full border border-muted bg-linear-to-r from-muted from-50% to-transparent to-50%" />
        </button>
        <CopyButton
          label="Copy link"
          text={() => location.origin + inCluster(location.pathname + location.search, cluster)}
        />
        {viewer && (
          <a href={AUTH_PATHS.signOut} title={`Signed in as ${viewer}`} className="control">
            Sign out
          </a>
        )}
      </div>
    </div>
  );
}
