// What can be asked of a cluster's history, and what it means for a record to fit a search.
import { sortBy, unique, uniqueBy } from '@/lib/base/collections';
import type { ChangeEntry, Entry } from './entry';
import type { Episode } from './episodes';

export interface HistoryStatus {
  /** From when on changes and episodes are kept. */
  readonly since: string;
  readonly keptIn: 'file' | 'memory';
  readonly days: number;
  /** Why it is not being kept as was asked. */
  readonly problem?: string;
}

/** What a document about the past says of itself. */
export interface AsOf {
  readonly time: string;
  /** Events came faster than they are stored, so counts and names that rest on them may fall short. */
  readonly eventsSampled: boolean;
}

export interface Search {
  /** Milliseconds since 1970. Both ends are included. */
  readonly from: number;
  readonly to: number;
  /** In lower case: a part of the name of an object, a webhook, an author or a finding. */
  readonly subject?: string;
  readonly limit: number;
}

/** Every list is newest first, and knows nothing of what came after `now`. */
export interface ClusterHistory {
  readonly now: string;
  readonly status: HistoryStatus;
  entries(search: Search): Entry[];
  /** Those that lasted longest into the range come first. */
  episodes(search: Search): Episode[];
  episodesOf(finding: string, limit: number): Episode[];
}

interface Span {
  readonly start: number;
  /** Infinite while it lasts. */
  readonly end: number;
}

function spanOf(from: string, until: string | undefined): Span {
  return { start: Date.parse(from), end: until ? Date.parse(until) : Infinity };
}

export function spanOfEntry(entry: Entry): Span {
  return entry.kind === 'gap'
    ? spanOf(entry.from, entry.until)
    : spanOf(entry.repeats?.since ?? entry.at, entry.at);
}

export function spanOfEpisode({ from, until }: Episode): Span {
  return spanOf(from, until);
}

/** It stays the same when a gap closes or a change repeats. */
export function keyOfEntry(entry: Entry): string {
  return `${entry.kind} ${spanOfEntry(entry).start}`;
}

export function keyOfEpisode({ finding, from }: Episode): string {
  return `${finding} ${from}`;
}

function searchable(names: readonly (string | null | undefined)[]): string {
  return unique(names.filter(Boolean)).join(' ').toLowerCase();
}

/** Empty for a gap, which bears on every subject. */
export function subjectsOfEntry(entry: Entry): string {
  if (entry.kind === 'gap') return '';
  return searchable([
    entry.kind,
    ...entry.objects.flatMap(({ name, managers, fields }) => [
      name,
      ...managers,
      ...fields.map(({ webhook }) => webhook),
    ]),
    ...entry.effects.flatMap((effect) => ('resources' in effect ? effect.resources : [])),
    ...[...entry.newFindings, ...entry.resolvedFindings].map(({ id }) => id),
  ]);
}

export function subjectsOfEpisode({ finding, subjects }: Episode): string {
  return searchable([finding, ...subjects]);
}

export function timeOfEntry(entry: Entry): string {
  return entry.kind === 'gap' ? entry.from : entry.at;
}

export function newestFirst(entries: readonly Entry[]): Entry[] {
  return sortBy(entries, timeOfEntry).reverse();
}

/** A change without its repeats after `to`. */
function changeUntil(entry: ChangeEntry, to: number): ChangeEntry {
  const { repeats } = entry;
  if (!repeats || Date.parse(entry.at) <= to) return entry;
  const times = repeats.times.filter((time) => Date.parse(time) <= to);
  const count = repeats.count - (repeats.times.length - times.length);
  const at = times.at(-1);
  return at && count > 1
    ? { ...entry, at, repeats: { ...repeats, count, times } }
    : { ...entry, at: repeats.since, repeats: undefined };
}

function overlaps({ start, end }: Span, { from, to }: Search): boolean {
  return start <= to && end >= from;
}

/** Of two versions of one entry, the first counts. */
export function findEntries(entries: readonly Entry[], search: Search): Entry[] {
  const { subject = '', to, limit } = search;
  const found = uniqueBy(entries, keyOfEntry)
    .map((entry) => (entry.kind === 'gap' ? entry : changeUntil(entry, to)))
    .filter((entry) => overlaps(spanOfEntry(entry), search))
    .filter((entry) => entry.kind === 'gap' || subjectsOfEntry(entry).includes(subject));
  return newestFirst(found).slice(0, limit);
}

/** Of two versions of one episode, the first counts. One that ended after `now` has not ended yet. */
export function findEpisodes(episodes: readonly Episode[], search: Search, now: number): Episode[] {
  const found = uniqueBy(episodes, keyOfEpisode)
    .filter((episode) => overlaps(spanOfEpisode(episode), search))
    .filter((episode) => subjectsOfEpisode(episode).includes(search.subject ?? ''))
    .map((episode) =>
      episode.until && Date.parse(episode.until) > now
        ? { ...episode, until: undefined, unseenSince: undefined, counts: undefined }
        : episode,
    );
  return sortBy(found, ({ until = '~', from }) => `${until} ${from}`)
    .reverse()
    .slice(0, search.limit);
}

/** A history that holds these records and no others. */
export function historyOf(
  now: string,
  {
    entries = [],
    episodes = [],
    since = now,
  }: { entries?: readonly Entry[]; episodes?: readonly Episode[]; since?: string } = {},
): ClusterHistory {
  const to = Date.parse(now);
  return {
    now,
    status: { since, keptIn: 'memory', days: 30 },
    entries: (search) => findEntries(entries, search),
    episodes: (search) => findEpisodes(episodes, search, to),
    episodesOf: (id, limit) =>
      findEpisodes(
        episodes.filter(({ finding }) => finding === id),
        { from: 0, to, limit },
        to,
      ),
  };
}
