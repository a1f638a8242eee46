// A denied eviction or garbage-collector write leaves no Event, so only the counters show it.
import { WINDOW_MINUTES, WINDOW_MS } from '@/lib/analysis/calls/counted-calls';
import { sumOf } from '@/lib/base/collections';
import { count } from '@/lib/base/words';
import { intervalsOf } from '@/lib/model/snapshot/call-counts';
import type { Counters, Interval, Traffic } from '@/lib/model/snapshot/traffic';

/** A person who tries a few times stays below this. A drain retries every 5 s. */
const MIN_DENIALS = 10;
const FACTOR = 5;

export interface DenialJump {
  /** In the last five minutes. */
  readonly denied: number;
  /** In five minutes, on average, over the time counted before. */
  readonly usual: number;
}

const deniedIn = (intervals: readonly Interval[]): number =>
  sumOf(intervals, ({ denied }) => denied);

/** Undefined without five earlier minutes to compare with. */
export function denialJumpOf(
  traffic: Traffic | undefined,
  counted: Pick<Counters, 'type' | 'name'>,
): DenialJump | undefined {
  if (traffic?.state !== 'synced') return undefined;
  const since = Date.parse(traffic.since ?? '');
  const windowStart = Date.parse(traffic.readAt ?? '') - WINDOW_MS;
  const earlierWindows = (windowStart - since) / WINDOW_MS;
  const denied = deniedIn(intervalsOf(traffic, counted, windowStart));
  const usual = (deniedIn(intervalsOf(traffic, counted, since)) - denied) / earlierWindows;
  return earlierWindows >= 1 && denied >= Math.max(MIN_DENIALS, FACTOR * usual)
    ? { denied, usual: Math.round(usual) }
    : undefined;
}

export function describeDenialJump({ denied, usual }: DenialJump): string {
  return `${count(denied, 'denial')} in ${WINDOW_MINUTES} min, up from ${usual}`;
}
