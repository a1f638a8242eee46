// One cluster's part of the database, and what is waiting to be written to it.
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Entry } from '@/lib/questions/changes/entry';
import type { Episode } from '@/lib/questions/changes/episodes';
import { keyOfEntry, keyOfEpisode } from '@/lib/questions/changes/history';
import { Database } from './database';
import { Journal } from './journal';
import { States } from './states';
import type { Writer } from './store';
import { Thinner } from './thinning';

export interface Tables {
  readonly states: States;
  readonly journal: Journal;
  /** From when on changes and episodes are kept. */
  since(): number;
}

/** While nothing can be written, the oldest of what waits is given up beyond this. */
const MAX_WAITING = 5000;

function putLast<Value>(waiting: Map<string, Value>, key: string, value: Value): void {
  waiting.set(key, value);
  if (waiting.size > MAX_WAITING) waiting.delete(waiting.keys().next().value ?? '');
}

export class Shelf implements Writer {
  readonly waitingEntries = new Map<string, Entry>();
  readonly waitingEpisodes = new Map<string, Episode>();
  private waitingStates: { readonly analysis: Analysis; readonly at: number }[] = [];
  private latest?: { readonly analysis: Analysis; readonly at: number };
  private thinner = new Thinner();
  private tables?: Tables;

  constructor(
    private readonly name: string,
    private readonly startedAt: number,
  ) {}

  get run(): number | undefined {
    return this.tables?.states.run;
  }

  addState(analysis: Analysis, at: number): void {
    this.latest = { analysis, at };
    this.waitingStates.push(this.latest);
  }

  addEntry(entry: Entry): void {
    putLast(this.waitingEntries, keyOfEntry(entry), entry);
  }

  addEpisode(episode: Episode): void {
    putLast(this.waitingEpisodes, keyOfEpisode(episode), episode);
  }

  /** Unset if the database has never had this cluster. */
  tablesIn(database: Database): Tables | undefined {
    if (this.tables) return this.tables;
    const id = database.number('SELECT id AS value FROM clusters WHERE name = ?', this.name);
    if (id === undefined) return undefined;
    return (this.tables = {
      states: new States(database, id),
      journal: new Journal(database, id),
      since: () => database.number('SELECT since AS value FROM clusters WHERE id = ?', id) ?? 0,
    });
  }

  hasNews(): boolean {
    const waiting =
      this.waitingStates.length + this.waitingEntries.size + this.waitingEpisodes.size;
    return waiting > 0 || (this.latest !== undefined && this.run === undefined);
  }

  write(database: Database): () => void {
    database.run(
      'INSERT OR IGNORE INTO clusters (name, since) VALUES (?, ?)',
      this.name,
      this.startedAt,
    );
    const { states, journal } = this.tablesIn(database) as Tables;
    // After a failure, recording takes up again with the state that is current.
    if (this.latest && this.run === undefined && this.waitingStates.length === 0) {
      this.waitingStates = [this.latest];
    }
    for (const { analysis, at } of this.waitingStates) {
      states.write(this.thinner.stateOf(analysis, at), at);
    }
    for (const entry of this.waitingEntries.values()) journal.putEntry(entry);
    for (const episode of this.waitingEpisodes.values()) journal.putEpisode(episode);
    return () => {
      this.waitingStates = [];
      this.waitingEntries.clear();
      this.waitingEpisodes.clear();
    };
  }

  dropStates(): void {
    this.waitingStates = [];
    this.thinner = new Thinner();
    this.tables = undefined;
  }
}
