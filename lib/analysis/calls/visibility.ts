// Whether failing calls could have been seen at all.
import { fullTime, describeDuration } from '@/lib/base/time';
import { sentences } from '@/lib/base/words';
import { describeUnknownInputs, unreadInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS, type InputName } from '@/lib/model/snapshot/inputs';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { hasLapsedReports } from './rejections';

export interface Visibility {
  /** What was searched for failing calls. */
  readonly watched: readonly string[];
  /** Why one could have gone unseen even so. With this, nothing may be called calm. */
  readonly blindSpot?: string;
  /** What else was not read. */
  readonly caveat: string;
}

const BACKEND_INPUTS: readonly InputName[] = [
  ...CONFIGURATION_INPUTS,
  'services',
  'endpointslices',
];

/** Undefined while there are counters to judge by. */
export function whyNoCounters({ traffic, cluster }: Snapshot): string | undefined {
  if (!traffic) {
    const how = cluster.source === 'live' && 'Use --observe, or --traffic-interval with serve.';
    return sentences("The API server's counters were not read.", how);
  }
  if (traffic.state === 'synced') return undefined;
  if (traffic.state === 'loading') return "The API server's counters have not been read twice yet.";
  return sentences("The API server's counters could not be read.", traffic.message);
}

function blindSpotOf(snapshot: Snapshot): string | undefined {
  if (!snapshot.complete) return 'Manifests do not show what is running.';
  const unread = unreadInputs(snapshot, CONFIGURATION_INPUTS);
  if (unread) return unread.reason;
  const stale = snapshot.inputs.filter(
    ({ resource, staleSince }) => staleSince && [...BACKEND_INPUTS, 'events'].includes(resource),
  );
  if (stale.some(({ state }) => state === 'stale')) return 'The cluster has stopped answering.';
  // An input that is stale for any other reason has lost its permission.
  if (stale.length > 0) return describeUnknownInputs(stale);
  if (snapshot.hasInvalidEvents) return 'An Event of a refused request could not be read.';
  if (snapshot.cluster.timeFrom === 'clock' && hasLapsedReports(snapshot)) {
    return 'The dump has older Events of refused requests, and no Node or Lease that dates it. Give its time with --now.';
  }
  return unreadInputs(snapshot, BACKEND_INPUTS)?.reason;
}

export function visibilityOf(snapshot: Snapshot): Visibility {
  const noEvents = unreadInputs(snapshot, ['events'])?.reason;
  const noCounters = whyNoCounters(snapshot);
  const watched = [
    ...(noEvents ? [] : ['Events']),
    ...(noCounters ? [] : ["the API server's counters"]),
  ];
  const caveat = sentences(noEvents, noCounters);
  const blindSpot = blindSpotOf(snapshot) ?? (watched.length === 0 ? caveat : undefined);
  return { watched, blindSpot, caveat };
}

const TIME_SOURCES = {
  heartbeat: "the dump's newest heartbeat",
  flag: 'given by --now',
  clock: 'when the files were read',
};

/** Set where "now" is not the reader's. */
export function describeClock({ cluster, complete }: Snapshot): string | undefined {
  const { observedAt, timeFrom, clockOffsetSeconds: offset = 0 } = cluster;
  if (timeFrom && complete) {
    return `Judged as of ${fullTime(observedAt)}, ${TIME_SOURCES[timeFrom]}.`;
  }
  if (Math.abs(offset) <= 60) return undefined;
  const difference = `${describeDuration(1000 * Math.abs(offset))} ${offset > 0 ? 'ahead of' : 'behind'}`;
  return `The cluster's clock is ${difference} Hookscope's. The times of failures are the cluster's.`;
}
