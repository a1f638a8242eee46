import { groupBy } from '@/lib/base/collections';
import type { WebhookRef } from '@/lib/model/snapshot/snapshot';

/** What one API server process has counted for a webhook name since it started. */
export interface Traffic {
  readonly calls: number;
  readonly denied: number;
  /** Calls that failed and, under `Fail`, failed the request. */
  readonly failedClosed: number;
  readonly failedOpen: number;
  readonly meanSeconds?: number;
  /** Calls by how long they took. `upTo` is in seconds, and unset for the last bucket. */
  readonly latency: readonly { readonly upTo?: number; readonly calls: number }[];
  readonly countedSince?: string;
}

interface Sample {
  readonly series: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

const PREFIX = 'apiserver_admission_webhook_';

/** Lines are filtered first, so that the megabytes around them are never parsed. */
function samplesOf(metrics: string, name: string): Sample[] {
  return metrics
    .split('\n')
    .filter((line) => line.startsWith(PREFIX) && line.includes(`name="${name}"`))
    .map((line) => ({
      series: line.slice(PREFIX.length, line.indexOf('{')),
      labels: Object.fromEntries(
        [...line.matchAll(/[{,](\w+)="([^"]*)"/g)].map(([, label, value]) => [label, value]),
      ),
      value: Number(line.slice(line.lastIndexOf('}') + 1)),
    }));
}

function total(samples: readonly Sample[]): number {
  return samples.reduce((sum, { value }) => sum + value, 0);
}

function latencyOf(buckets: readonly Sample[]): Traffic['latency'] {
  const cumulative = [
    ...groupBy(buckets, ({ labels }) => (labels.le === '+Inf' ? Infinity : Number(labels.le))),
  ].sort(([a], [b]) => a - b);
  return cumulative.map(([upTo, samples], index) => ({
    upTo: Number.isFinite(upTo) ? upTo : undefined,
    calls: total(samples) - total(cumulative[index - 1]?.[1] ?? []),
  }));
}

export function trafficOf(
  metrics: string,
  { type, webhook }: Omit<WebhookRef, 'configuration'>,
): Traffic {
  const samples = samplesOf(metrics, webhook).filter(
    ({ labels }) => labels.type === (type === 'mutating' ? 'admit' : 'validating'),
  );
  const series = (name: string): Sample[] => samples.filter((sample) => sample.series === name);
  const rejections = series('rejection_count');
  const timed = total(series('admission_duration_seconds_count'));
  const started = /^process_start_time_seconds (\S+)$/m.exec(metrics)?.[1];
  return {
    calls: total(series('request_total')),
    denied: total(rejections.filter(({ labels }) => labels.error_type === 'no_error')),
    failedClosed: total(rejections.filter(({ labels }) => labels.error_type !== 'no_error')),
    failedOpen: total(series('fail_open_count')),
    meanSeconds: timed > 0 ? total(series('admission_duration_seconds_sum')) / timed : undefined,
    latency: latencyOf(series('admission_duration_seconds_bucket')),
    countedSince: started && new Date(Number(started) * 1000).toISOString(),
  };
}
