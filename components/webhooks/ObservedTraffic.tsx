import { useState, type ReactNode } from 'react';
import { Notice } from '@/components/ui/Notice';
import { Timestamp } from '@/components/ui/Time';
import { useClusterStatus, useView } from '@/lib/client/queries';
import type { WebhookRef } from '@/lib/model/snapshot/snapshot';
import type { Traffic } from '@/lib/questions/traffic/traffic';

function duration(seconds: number): string {
  return seconds < 1
    ? `${Number((seconds * 1000).toPrecision(2))} ms`
    : `${Number(seconds.toPrecision(2))} s`;
}

interface Bar {
  readonly label: string;
  readonly calls: number;
  readonly colour?: string;
}

function Bars({ caption, bars }: { caption: string; bars: readonly Bar[] }): ReactNode {
  const most = Math.max(1, ...bars.map(({ calls }) => calls));
  return (
    <table className="w-full">
      <caption className="pb-1 text-left font-medium">{caption}</caption>
      <tbody>
        {bars.map(({ label, calls, colour = 'fill-good' }) => (
          <tr key={label}>
            <th scope="row" className="w-36 text-left font-normal whitespace-nowrap text-muted">
              {label}
            </th>
            <td className="w-16 pr-2 text-right tabular-nums">{calls.toLocaleString('en')}</td>
            <td>
              <svg aria-hidden className="h-3 w-full">
                <rect
                  width={`${calls && Math.max(1, (100 * calls) / most)}%`}
                  height="100%"
                  rx="2"
                  className={colour}
                />
              </svg>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Figures({
  calls,
  denied,
  failedClosed,
  failedOpen,
  latency,
  meanSeconds,
}: Traffic): ReactNode {
  if (calls === 0) return <p>This API server has not called a webhook of this name.</p>;
  return (
    <div className="grid items-start gap-x-8 gap-y-3 @2xl:grid-cols-2">
      <Bars
        caption={`${calls.toLocaleString('en')} calls`}
        bars={[
          { label: 'Allowed', calls: Math.max(0, calls - denied - failedClosed - failedOpen) },
          { label: 'Denied', calls: denied, colour: 'fill-muted' },
          { label: 'Failed and refused', calls: failedClosed, colour: 'fill-critical' },
          { label: 'Failed open', calls: failedOpen, colour: 'fill-warning' },
        ]}
      />
      <Bars
        caption={`Latency, ${duration(meanSeconds ?? 0)} on average`}
        bars={latency.map(({ upTo, calls: within }) => ({
          label: upTo ? `Up to ${duration(upTo)}` : 'Longer',
          calls: within,
          colour: 'fill-link',
        }))}
      />
    </div>
  );
}

function Reading({ type, webhook }: WebhookRef): ReactNode {
  const { data, error, isFetching, refetch } = useView(
    'traffic',
    { type, name: webhook },
    { live: false },
  );
  return (
    <>
      {error && <Notice tone="warning">{error.message}</Notice>}
      {data && <Figures {...data} />}
      {data?.countedSince && (
        <p className="text-muted">
          Counted since <Timestamp time={data.countedSince} />.
        </p>
      )}
      <button
        type="button"
        className="control"
        disabled={isFetching}
        onClick={() => void refetch()}
      >
        {isFetching ? 'Reading' : 'Read again'}
      </button>
    </>
  );
}

export function ObservedTraffic(webhook: WebhookRef): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const isLive = useClusterStatus()?.source === 'live';
  if (!isLive) {
    return <p className="text-muted">Traffic comes from the metrics of a live API server.</p>;
  }
  return (
    <div className="@container space-y-2.5">
      {isWanted ? (
        <Reading {...webhook} />
      ) : (
        <button type="button" className="control" onClick={() => setWanted(true)}>
          Read the API server’s metrics
        </button>
      )}
      <p className="text-sm text-muted">
        The counts come from the one API server replica that answered. Webhooks of the same name and
        type are added together. No finding depends on them.
      </p>
    </div>
  );
}
