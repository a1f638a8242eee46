// Follows one cluster from state to state, and tells the store and the log what each step meant.
import { record } from '@/lib/questions/changes/timeline';
import type { Logger } from 'pino';
import { analyse, type Analysis } from '@/lib/analysis/report/analysis';
import { timeText } from '@/lib/base/time';
import { CONFIGURATION_INPUTS, INPUT_NAMES } from '@/lib/model/snapshot/inputs';
import { isLoading, isWhole } from '@/lib/model/snapshot/snapshot';
import {
  followFindings,
  NOTHING_FIRING,
  onsetsAfter,
  resumeFiring,
  type Firing,
} from '@/lib/questions/changes/episodes';
import { newestFirst, spanOfEntry } from '@/lib/questions/changes/history';
import {
  changeEntryFor,
  emptyTimeline,
  MAX_ENTRIES,
  withStop,
  type Timeline,
} from '@/lib/questions/changes/timeline';
import { FOREVER } from './database';
import { logNews } from './log-news';
import type { State } from './parts';
import { Shelf, type Tables } from './shelf';
import { Store } from './store';

interface RecorderOptions {
  readonly cluster: string;
  readonly store: Store;
  readonly log: Logger;
  readonly startedAt: number;
}

/** Where an earlier process left off. */
interface Handover {
  readonly stoppedAt: string;
  /** The last state in which it had read the cluster. */
  readonly state?: State;
}

export class Recorder {
  readonly shelf: Shelf;
  /** The latest entries. They outlive any fault of the store. */
  timeline: Timeline;
  private firing: Firing = NOTHING_FIRING;
  private previous?: Analysis;
  private handover?: Handover;

  constructor(private readonly options: RecorderOptions) {
    const { cluster, store, startedAt } = options;
    this.shelf = new Shelf(cluster, startedAt);
    this.timeline = emptyTimeline(new Date(startedAt));
    store.add(this.shelf);
    if (store.isDurable) store.read((database) => this.resume(this.shelf.tablesIn(database)));
  }

  get isResumed(): boolean {
    return this.handover !== undefined;
  }

  /** The analysis of a state that was seen at this time, whose findings say since when they fire. */
  dated(analysis: Analysis, at: number): Analysis {
    // Files stand still, so without an earlier run "since" could only say when the server started.
    if (analysis.capture.cluster.source === 'files' && !this.options.store.isDurable)
      return analysis;
    return { ...analysis, onsetOf: onsetsAfter(this.firing, analysis.snapshot, timeText(at)) };
  }

  record(after: Analysis, at: number, { quietly = false } = {}): void {
    const [before, time] = [this.previous, timeText(at)];
    const hasBegun = before !== undefined || !isLoading(after.snapshot, CONFIGURATION_INPUTS);
    if (!hasBegun) return;
    this.previous = after;
    this.shelf.addState(after, at);

    const known = new Set(this.timeline.entries);
    if (before) this.timeline = record(this.timeline, { before, after }, new Date(at));
    else if (this.handover) this.timeline = withStop(this.timeline, this.handover.stoppedAt, time);
    this.catchUpWithHandover(after, at);
    const entries = this.timeline.entries.filter((entry) => !known.has(entry)).reverse();
    const { firing, changed } = followFindings(this.firing, after, time);
    this.firing = firing;

    for (const entry of entries) this.shelf.addEntry(entry);
    for (const episode of changed) this.shelf.addEpisode(episode);
    if (!quietly) logNews(this.options.log, { entries, episodes: changed, time });
  }

  private resume(tables: Tables | undefined): void {
    if (!tables) return;
    const { states, journal } = tables;
    const entries = journal.entries({ from: 0, to: FOREVER, limit: MAX_ENTRIES });
    const since = tables.since();
    this.timeline = { ...emptyTimeline(new Date(since)), entries: newestFirst(entries) };
    const stoppedAt = timeText(states.runsAround(FOREVER).before?.last ?? since);
    this.firing = resumeFiring(journal.firingAt(FOREVER - 1), stoppedAt);
    for (const episode of this.firing.episodes.values()) this.shelf.addEpisode(episode);
    const moment = states.momentAt(FOREVER, { whole: true });
    this.handover = { stoppedAt, state: moment && states.read(moment) };
  }

  /** Once everything has been read, what changed while Hookscope was off becomes one entry. */
  private catchUpWithHandover(after: Analysis, at: number): void {
    const { state, stoppedAt = '' } = this.handover ?? {};
    if (!state || !isWhole(after.snapshot) || isLoading(after.snapshot, INPUT_NAMES)) return;
    this.handover = { stoppedAt };
    const before = analyse(state.capture, { ...after.settings, config: state.config }, after);
    // An entry is known by its time, and this very step may have made one.
    const isTaken = this.timeline.entries.some(
      (each) => spanOfEntry(each).end === at && each.kind === 'change',
    );
    const change = changeEntryFor({ before, after }, timeText(at + Number(isTaken)));
    if (!change) return;
    const entries = [{ ...change, duringGap: true }, ...this.timeline.entries];
    this.timeline = { ...this.timeline, entries };
  }
}
