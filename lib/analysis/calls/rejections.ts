// The requests that controllers say admission has refused, by their Events and conditions.
import { errorsInEvent } from '@/lib/analysis/errors/event-errors';
import { resourceOf } from '@/lib/analysis/errors/failed-request';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { derived } from '@/lib/base/derived';
import { memoize } from '@/lib/base/memoize';
import { MINUTE_MS } from '@/lib/base/time';
import { oneLine } from '@/lib/base/words';
import { admissionErrorOf } from '@/lib/model/inputs/event-sampling';
import {
  deploymentNameOf,
  type EventObject,
  type InvolvedObject,
  type NamespaceObject,
  type WorkloadObject,
} from '@/lib/model/snapshot/objects';
import type { ApiResource, Snapshot } from '@/lib/model/snapshot/snapshot';
import { progressOf, type Progress } from './workload-progress';

/** A ReplicaSet waits up to 1,000 s between tries, so a shorter silence proves nothing. */
export const BACK_OFF_MS = 20 * MINUTE_MS;
/** A series is written every 30 minutes, and ends after 6 quiet ones. */
const SERIES_BACK_OFF_MS = 36 * MINUTE_MS;

/** One error, in an Event or in a condition that still stands. */
interface Report {
  readonly about: InvolvedObject;
  readonly reporter: string;
  readonly error: ParsedError;
  readonly count: number;
  readonly first: string;
  readonly last: string;
  /** For how long after `last` it holds. Unset for a condition, which keeps its first time. */
  readonly backOff?: number;
  /** Its object could not create something, so that object's status tells if it since has. */
  readonly isCreation: boolean;
}

export interface Rejection extends Report {
  /** Of the request, where the text or its object tells. */
  readonly namespace?: string;
  readonly resource?: ApiResource;
  readonly progress: Progress;
}

const keyOf = ({ kind, namespace, name }: InvolvedObject): string => `${kind}/${namespace}/${name}`;

function reportsIn(
  { message = '', reason }: { message?: string; reason?: string },
  report: Omit<Report, 'error' | 'isCreation'>,
): Report[] {
  const { kind, name } = report.about;
  const namespace = kind === 'Namespace' ? name : report.about.namespace;
  return errorsInEvent({ message, reason, kind, namespace }).map((error) => ({
    ...report,
    error,
    isCreation: reason === 'FailedCreate',
  }));
}

const reportsOfEvent = memoize((event: EventObject): Report[] => {
  const { involvedObject, reportingComponent, count, series, lastTimestamp: last = '' } = event;
  if (event.type !== 'Warning' || !admissionErrorOf(event)) return [];
  return reportsIn(event, {
    about: involvedObject,
    // A line break would let its writer start a line of the report.
    reporter: oneLine(reportingComponent),
    count,
    first: Date.parse(event.firstTimestamp ?? '') ? (event.firstTimestamp ?? '') : last,
    last,
    backOff: series ? SERIES_BACK_OFF_MS : BACK_OFF_MS,
  });
});

const reportsOfConditions = memoize(
  ({ kind, metadata, status }: NamespaceObject | WorkloadObject): Report[] =>
    (status?.conditions ?? [])
      .filter((condition) => condition.status === 'True')
      .flatMap((condition) => {
        const time = condition.lastTransitionTime ?? metadata.deletionTimestamp ?? '';
        return reportsIn(condition, {
          about: { kind, namespace: metadata.namespace, name: metadata.name },
          reporter: `its condition ${condition.type}`,
          count: 1,
          first: time,
          last: time,
        });
      }),
);

const standingReports = derived(({ namespaces, workloads }: Snapshot): Report[] =>
  [...namespaces, ...workloads].filter(({ status }) => status).flatMap(reportsOfConditions),
);

/** Only an object's newest Event tells what holds it up: `ReplicaFailure` keeps its first message. */
const latestReports = derived((snapshot: Snapshot): Report[] => {
  const newest = new Map<string, number>();
  const withEvents = new Set<string>();
  for (const { involvedObject: about, reason, lastTimestamp = '' } of snapshot.events) {
    const time = Date.parse(lastTimestamp);
    if (time > (newest.get(keyOf(about)) ?? 0)) newest.set(keyOf(about), time);
    if (about.kind === 'ReplicaSet' && reason === 'FailedCreate') {
      const name = deploymentNameOf(about.name ?? '');
      withEvents.add(keyOf({ ...about, kind: 'Deployment', name }));
    }
  }
  return [
    ...snapshot.events
      .flatMap(reportsOfEvent)
      .filter(({ about, last }) => Date.parse(last) === newest.get(keyOf(about))),
    ...standingReports(snapshot).filter(
      ({ about, last }) => Date.parse(last) && !withEvents.has(keyOf(about)),
    ),
  ].sort((a, b) => Date.parse(b.last) - Date.parse(a.last));
});

/** A time far in the future is as little believed as an old one. */
function hasLapsed({ cluster }: Snapshot, { last, backOff = Infinity }: Report): boolean {
  return Math.abs(Date.parse(cluster.observedAt) - Date.parse(last)) > backOff;
}

export function hasLapsedReports(snapshot: Snapshot): boolean {
  return latestReports(snapshot).some((report) => hasLapsed(snapshot, report));
}

/** Newest first. Partial manifests give none, since no check would report them. */
export const rejectionsOf = derived((snapshot: Snapshot): readonly Rejection[] =>
  (snapshot.complete ? latestReports(snapshot) : [])
    .filter((report) => !hasLapsed(snapshot, report))
    .map((report): Rejection => {
      const { request } = report.error;
      const resource = resourceOf(snapshot, request);
      const progress: Progress = report.isCreation
        ? progressOf(snapshot, report.about)
        : { state: 'unknown' };
      const { since = '' } = progress;
      const isLater = Date.parse(since) > Date.parse(report.first);
      return {
        ...report,
        first: isLater && Date.parse(since) <= Date.parse(report.last) ? since : report.first,
        namespace: resource?.namespaced === false ? undefined : request.namespace,
        resource,
        progress,
      };
    })
    .filter(({ progress }) => progress.state !== 'gone'),
);
