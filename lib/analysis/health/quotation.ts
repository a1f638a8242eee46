import type { KubeObject, EventObject } from '@/lib/model/snapshot/objects';
import { sortBy } from '@/lib/base/collections';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

/** Words from the cluster. Anyone who may write an Event chooses both its text and its reporter. */
export interface Quotation {
  readonly text: string;
  readonly reporter: string;
  /** Where they stand, such as "Event on Pod shop-0". */
  readonly source: string;
}

export function quoteEvent({
  message,
  reportingComponent,
  involvedObject,
}: EventObject): Quotation {
  return {
    text: message,
    reporter: reportingComponent || 'an unnamed reporter',
    source: `Event on ${involvedObject.kind} ${involvedObject.name}`,
  };
}

export function quoteStatus(
  { kind, metadata }: KubeObject,
  reporter: string,
  text: string | undefined,
): Quotation | undefined {
  return text ? { text, reporter, source: `status of ${kind} ${metadata.name}` } : undefined;
}

/** The newest of a namespace's Events that passes the test. */
export function latestEvent(
  snapshot: Snapshot,
  namespace: string | undefined,
  isWanted: (event: EventObject) => boolean,
): EventObject | undefined {
  const events = lookup(snapshot).eventsByNamespace.get(namespace) ?? [];
  return sortBy(events.filter(isWanted), ({ lastTimestamp = '' }) => lastTimestamp).at(-1);
}

/** False for a time that is not known. */
export function isWithin({ cluster }: Snapshot, minutes: number, time = ''): boolean {
  return Date.parse(cluster.observedAt) - Date.parse(time) <= minutes * 60_000;
}
