// A range of the history, or one outage, as Markdown to paste into an incident's review. Oldest first.
import { groupBy, sortBy, type NonEmpty } from '@/lib/base/collections';
import { fullTime } from '@/lib/base/time';
import { count, listOf, sentences } from '@/lib/base/words';
import { markdownText } from '@/lib/present/exports/escape';
import { render, warnings } from '@/lib/present/exports/markdown-blocks';
import type { ChangesDocument } from '@/lib/questions/changes/changes-document';
import type { ChangeEntry, GapEntry, Write } from '@/lib/questions/changes/entry';
import type { Episode } from '@/lib/questions/changes/episodes';
import {
  spanOfEpisode,
  spanOfOccurrence,
  type ClusterHistory,
} from '@/lib/questions/changes/history';
import type { Occurrence } from '@/lib/questions/changes/occurrence';
import { changesAtEnd, changesBefore } from '@/lib/questions/changes/own-changes';
import type { EarlierWrite } from './changes';
import { episodeView } from './episodes';
import { describeOutagesSeen, outageView } from './outages';
import { changeView, describeObject } from './timeline-entries';

interface Line {
  readonly at: string;
  readonly label: string;
  readonly text: string;
  readonly details?: readonly string[];
}

/** A finding that fired more often than this gets one line. */
const MAX_FIRINGS = 3;

function changeLines(entry: ChangeEntry): Line[] {
  const { objects, effects, repeats, omitted, duringGap, unreadable } = changeView(entry);
  const at = repeats?.since ?? entry.at;
  if (unreadable) {
    return [{ at, label: 'Unknown', text: 'This version of Hookscope cannot read this entry.' }];
  }
  const notes = [
    duringGap && 'It happened at some time during the gap.',
    repeats && `It happened ${repeats.count} times, last at ${fullTime(entry.at)}.`,
  ];
  // Findings are listed by their episodes.
  const consequences = [
    ...effects.map(({ text }) => text),
    ...(omitted > 0 ? [`${omitted} more details are left out.`] : []),
  ];
  const lines = objects.map((object) => ({
    at,
    label: 'Change',
    text: sentences(describeObject(object), ...notes),
  }));
  if (lines[0] && !lines[1]) return [{ ...lines[0], details: consequences }];
  // Of several objects, it is not known which had an effect.
  return [...lines, ...consequences.map((text) => ({ at, label: 'Effect', text }))];
}

function gapLine({ from, until, input, blindSpot }: GapEntry): Line {
  const end = until ? `until ${fullTime(until)}` : 'from here on';
  const cause = input ? `could not read ${input.resource}` : 'was not running';
  const text = blindSpot
    ? `Outages could go unseen ${end}. ${blindSpot}`
    : `Hookscope ${cause} ${end}.`;
  return { at: from, label: 'Gap', text };
}

function writeItem({ time = '', type, configuration, name, fields }: EarlierWrite): string {
  const text = `${name} wrote ${type} configuration ${configuration}: ${fields.join(', ')}.`;
  return item(`${fullTime(time)} ${markdownText(text)}`, []);
}

function unseenEnd({ unseenSince }: Pick<Episode, 'unseenSince'>): string | undefined {
  return unseenSince && `It ended at some time after ${fullTime(unseenSince)}.`;
}

function outageLines(occurrence: Occurrence, now: string): Line[] {
  const outage = outageView(occurrence, now);
  const { title, from, until, beganUnseen, severity, message, duration, flapping } = outage;
  const label = `${beganUnseen ? 'Found failing' : 'Started'} (${severity})`;
  const start = { at: from, label, text: sentences(`${title}.`, flapping), details: [message] };
  const end = sentences(`"${title}" is over, after ${duration}.`, unseenEnd(outage));
  return until ? [start, { at: until, label: 'Ended', text: end }] : [start];
}

function findingLines(episodes: NonEmpty<Episode>, now: string): Line[] {
  const linesOf = (episode: Episode, note?: string): Line[] => {
    const { title, subjects, from, until, beganUnseen, severity, message, duration } = episodeView(
      episode,
      now,
    );
    const name = subjects.length > 0 ? `${title} (${listOf(subjects, 3)})` : title;
    const start = {
      at: from,
      label: `New finding (${severity})`,
      text: sentences(`${name}.`, note),
      details: [message],
    };
    const text = sentences(`${name}, after ${duration}.`, unseenEnd(episode));
    return [
      ...(beganUnseen && !note ? [] : [start]),
      ...(until && !note ? [{ at: until, label: 'Resolved', text }] : []),
    ];
  };
  if (episodes.length <= MAX_FIRINGS) return episodes.flatMap((each) => linesOf(each));
  const last = fullTime(episodes.at(-1)?.from ?? now);
  return linesOf(episodes[0], `It fired ${episodes.length} times, last at ${last}.`);
}

/** False for an info finding, and for one whose firing a listed outage already covers. */
function isNewsBeside(incidents: readonly Occurrence[], episode: Episode): boolean {
  const { start, end } = spanOfEpisode(episode);
  const isPartOf = (occurrence: Occurrence): boolean => {
    const span = spanOfOccurrence(occurrence);
    return start >= span.start && end <= span.end && occurrence.findings.includes(episode.finding);
  };
  return episode.severity !== 'info' && !incidents.some(isPartOf);
}

function item(head: string, details: readonly string[]): string {
  return [`- ${head}`, ...details.map((detail) => `  - ${markdownText(detail)}`)].join('\n');
}

function describeWrite({ at, kind, name, manager }: Write): string {
  return `Written just before, at ${fullTime(at)}: ${kind} ${name}, by ${manager}, as managedFields shows.`;
}

function outageItem(occurrence: Occurrence, history: ClusterHistory): string {
  const { title, severity, from, until, duration, ...outage } = outageView(occurrence, history.now);
  const { effect, cause, team, calls, blocked = 0, flapping } = outage;
  const end = until ? `to ${fullTime(until)}` : 'and not seen to end';
  const listed = (label: string, changes: readonly ChangeEntry[]): string[] =>
    changes
      .toReversed()
      .map(changeView)
      .flatMap(({ at, duringGap, objects }) =>
        objects.map(
          (object) =>
            `${label}, ${duringGap ? 'during a gap' : `at ${fullTime(at)}`}: ${describeObject(object)}`,
        ),
      );
  const facts = sentences(
    `${effect}.`,
    `Cause: ${cause}.`,
    calls && `${calls}.`,
    blocked > 0 && `${count(blocked, 'object was', 'objects were')} blocked.`,
    team && `Team: ${team}.`,
    flapping,
  );
  return item(
    `**${markdownText(title)}** (${severity}): ${duration}, from ${fullTime(from)} ${end}.`,
    [
      facts,
      ...(occurrence.writtenBefore ?? []).toReversed().map(describeWrite),
      ...listed('Changed just before', changesBefore(history, occurrence)),
      ...listed('Changed before it ended', changesAtEnd(history, occurrence)),
    ],
  );
}

export function incidentTimeline(
  document: ChangesDocument,
  history: ClusterHistory,
  earlier: readonly EarlierWrite[] = [],
): string {
  const { cluster, from, to, subject, incident, completeFrom } = document;
  const { since, incidentsSince, problem } = document.history;
  const incidents = sortBy(document.incidents, (each) => each.from);
  const episodes = sortBy(document.episodes, (each) => each.from).filter((each) =>
    isNewsBeside(incidents, each),
  );
  const events = [
    ...incidents.flatMap((occurrence) => outageLines(occurrence, history.now)),
    ...[...groupBy(episodes, ({ finding }) => finding).values()].flatMap((group) =>
      findingLines(group, history.now),
    ),
  ];
  const lines = [
    ...document.gaps.map(gapLine),
    ...document.changes.flatMap(changeLines),
    ...events.filter(({ at }) => at >= from && at <= to),
  ];
  const caveats = [
    since > from &&
      (incidentsSince
        ? `Before ${fullTime(since)}, only outages are still recorded, back to ${fullTime(incidentsSince)}.`
        : `Nothing is recorded before ${fullTime(since)}.`),
    completeFrom &&
      `The range holds too much to list. Some of what came before ${fullTime(completeFrom)} is left out.`,
    problem,
  ];
  const heading = incident
    ? `${incidents[0]?.title} in ${cluster}`
    : `Webhook timeline of ${cluster}`;
  const scope = subject ? `, about "${subject}"` : '';
  return render([
    `# ${markdownText(heading)}`,
    markdownText(
      sentences(
        `From ${fullTime(from)} to ${fullTime(to)}${scope}.`,
        incident && 'Only changes to its own objects are listed.',
      ),
    ),
    ...warnings(caveats),
    '## Outages',
    incidents.map((occurrence) => outageItem(occurrence, history)).join('\n'),
    !incident && markdownText(describeOutagesSeen(document)),
    '## Timeline',
    sortBy(lines, ({ at }) => at)
      .map(({ at, label, text, details = [] }) =>
        item(`${fullTime(at)} **${label}:** ${markdownText(text)}`, details),
      )
      .join('\n') || 'No change was seen.',
    earlier.length > 0 && '## Earlier writes, from managedFields',
    earlier.toReversed().map(writeItem).join('\n'),
  ]);
}
