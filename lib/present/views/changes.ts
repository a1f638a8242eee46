import { compareText } from '@/lib/base/collections';
import type { Timeline } from '@/lib/questions/changes/timeline';
import type { Snapshot, WebhookType } from '@/lib/model/snapshot/snapshot';
import { managersOf, type ManagerView } from './configuration';

export interface ChangesView extends Timeline {
  readonly isWatched: boolean;
  /** From before the timeline: the last write of each field manager, newest first. */
  readonly earlier: readonly (ManagerView & {
    readonly type: WebhookType;
    readonly configuration: string;
  })[];
}

const MAX_EARLIER = 100;

export function changesView(
  { cluster, configurations }: Snapshot,
  timeline: Timeline,
): ChangesView {
  const writes = configurations.flatMap((configuration) =>
    managersOf(configuration).map((manager) => ({
      ...manager,
      type: configuration.type,
      configuration: configuration.name,
    })),
  );
  return {
    ...timeline,
    isWatched: cluster.source === 'live',
    earlier: writes
      .filter(({ time }) => time && Date.parse(time) < Date.parse(timeline.since))
      .sort((a, b) => compareText(b.time ?? '', a.time ?? ''))
      .slice(0, MAX_EARLIER),
  };
}
