import { use, type ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import type { NoticeProps } from '@/components/ui/Notice';
import { Ago, Timestamp } from '@/components/ui/Time';
import { TONE_CLASSES } from '@/components/ui/tones';
import { listOf } from '@/lib/base/words';
import { HeldLinkContext } from '@/lib/client/navigation';
import { useClusters, useClusterStatus } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import type { Input } from '@/lib/model/snapshot/inputs';
import type { ClusterStatus } from '@/lib/present/views/clusters';

function Banner({ tone, title, children }: Required<NoticeProps>): ReactNode {
  return (
    <p className={`border-b border-line px-5 py-1.5 ${TONE_CLASSES[tone]}`}>
      <strong className="font-semibold">{title}</strong> {children}
    </p>
  );
}

function namesOf(inputs: readonly Input[]): string {
  return listOf(
    inputs.map(({ resource }) => resource),
    3,
  );
}

function SourceBanner({ source, complete, observedAt }: ClusterStatus): ReactNode {
  if (source === 'live') return null;
  if (source === 'demo') {
    return (
      <Banner tone="info" title="Demo.">
        This cluster is invented. To see yours, start Hookscope with KUBECONFIG set, or with
        --kubeconfig FILE.
      </Banner>
    );
  }
  return (
    <Banner tone="info" title={complete ? 'From files.' : 'Partial manifests.'}>
      {complete
        ? 'This is the state as of '
        : 'Backends, CA bundles and owners are not evaluated. Read at '}
      <Timestamp time={observedAt} />.
    </Banner>
  );
}

function InputBanners({ inputs, webhooks }: ClusterStatus): ReactNode {
  const stale = inputs.filter(({ staleSince }) => staleSince);
  const unread = inputs.filter(
    ({ state, staleSince }) => !staleSince && (state === 'forbidden' || state === 'error'),
  );
  const polled = inputs.filter((input) => input.polled);
  const crds = inputs.find(
    ({ resource, state }) => resource === 'customresourcedefinitions' && state === 'loading',
  );
  const [oldest] = stale.flatMap(({ staleSince }) => staleSince ?? []).sort();
  const details = (
    <AppLink href={links.clusters()} className="underline">
      Details
    </AppLink>
  );
  return (
    <>
      {oldest && (
        <Banner tone="warning" title="Stale.">
          This is the last known state of {stale.length > 3 ? 'the cluster' : namesOf(stale)}, from{' '}
          <Ago time={oldest} />. {stale[0]?.message} {details}
        </Banner>
      )}
      {unread.length > 0 && webhooks !== undefined && (
        <Banner
          tone="warning"
          title={
            unread.every(({ state }) => state === 'forbidden') ? 'Forbidden:' : 'Could not read:'
          }
        >
          {namesOf(unread)}. Checks that need this data are not evaluated. {details}
        </Banner>
      )}
      {polled.length > 0 && (
        <Banner tone="info" title="Changes show late.">
          The role lacks the verb <code>watch</code> on {namesOf(polled)}, so Hookscope lists them
          again every 10 seconds or more. {details}
        </Banner>
      )}
      {crds && (
        <Banner tone="info" title="Loading CRDs.">
          <progress
            aria-label="CRDs loaded"
            className="mx-1 h-2 align-middle accent-link"
            value={crds.progress?.total && crds.progress.loaded}
            max={crds.progress?.total}
          />{' '}
          Until they load, results that need them show as unknown.
        </Banner>
      )}
    </>
  );
}

/** Says on every page when what it shows is invented, partial, old or incomplete. */
export function Banners({ lostAt }: { lostAt?: string }): ReactNode {
  const status = useClusterStatus();
  const { isWaiting } = use(HeldLinkContext);
  const historyProblem = useClusters().data?.historyProblem;
  return (
    <div role="status">
      {lostAt && (
        <Banner tone="warning" title="Disconnected.">
          Hookscope last answered <Ago time={lostAt} />, and this page shows the state from then.
          Reconnecting. {isWaiting && <strong>Your link will open once it answers.</strong>}
        </Banner>
      )}
      {historyProblem && (
        <Banner tone="warning" title="History is not being saved.">
          {historyProblem}
        </Banner>
      )}
      {status && <SourceBanner {...status} />}
      {status && <InputBanners {...status} />}
      {status?.configError && (
        <Banner tone="warning" title="hookscope.yaml has an error.">
          {status.configError}
        </Banner>
      )}
    </div>
  );
}
