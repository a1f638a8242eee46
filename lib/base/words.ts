import { distance } from 'fastest-levenshtein';
import { unique } from './collections';

/** "1 webhook", "2 webhooks". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b, c and 4 more" past the limit. Repeats are dropped. */
export function listOf(items: Iterable<string>, limit = 4): string {
  const all = unique(items);
  const shown =
    all.length > limit ? [...all.slice(0, limit - 1), `${all.length - limit + 1} more`] : all;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** Each run of white space becomes one space. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The candidates that someone who typed `wanted` may have meant, closest first. */
export function nearMatches(wanted: string, candidates: Iterable<string>, limit = 5): string[] {
  const typed = wanted.toLowerCase().slice(0, 253);
  const tolerance = Math.max(2, typed.length / 3);
  return unique(candidates)
    .map((candidate) => ({ candidate, edits: distance(typed, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= tolerance || candidate.toLowerCase().includes(typed))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}

/** "03:02 UTC", as the logs and Events beside it are. */
export function clockTime(time: string): string {
  return `${new Date(time).toISOString().slice(11, 16)} UTC`;
}

export function sentences(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
