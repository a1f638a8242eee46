import { compareText } from '@/lib/base/collections';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';
import type { Timeline } from '@/lib/questions/changes/timeline';
import { managersOf, type ManagerView } from './configuration';
import { entryView, type EntryView } from './timeline-entries';
import { defineView } from './view';

export interface ChangesView extends Pick<Timeline, 'since' | 'dropped'> {
  readonly entries: readonly EntryView[];
  readonly isWatched: boolean;
  /** From before the timeline: the last write of each field manager, newest first. */
  readonly earlier: readonly (ManagerView & {
    readonly type: WebhookType;
    readonly configuration: string;
  })[];
}

const MAX_EARLIER = 100;

export const changesView = defineView({
  parameters: {},
  needsAnyOf: [],
  build({ analysis, timeline }): ChangesView {
    const { cluster, configurations } = analysis.snapshot;
    const writes = configurations.flatMap((configuration) =>
      managersOf(configuration).map((manager) => ({
        ...manager,
        type: configuration.type,
        configuration: configuration.name,
      })),
    );
    return {
      since: timeline.since,
      dropped: timeline.dropped,
      entries: timeline.entries.map((entry) => entryView(entry, analysis.snapshot)),
      isWatched: cluster.source === 'live',
      earlier: writes
        .filter(({ time }) => time && Date.parse(time) < Date.parse(timeline.since))
        .sort((a, b) => compareText(b.time ?? '', a.time ?? ''))
        .slice(0, MAX_EARLIER),
    };
  },
});
