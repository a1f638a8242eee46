// A range of the history as Markdown, oldest first, to paste into an incident's review.
import { sortBy } from '@/lib/base/collections';
import { fullTime } from '@/lib/base/time';
import { sentences } from '@/lib/base/words';
import { markdownText } from '@/lib/present/exports/escape';
import type { ChangesDocument } from '@/lib/questions/changes/changes-document';
import type { ChangeEntry, GapEntry } from '@/lib/questions/changes/entry';
import { episodeView, isOutage, type EpisodeView } from './episodes';
import { changeView } from './timeline-entries';

interface Line {
  readonly at: string;
  readonly label: string;
  readonly text: string;
  readonly details?: readonly string[];
}

function changeLine(entry: ChangeEntry): Line[] {
  const { at, objects, effects, repeats, omitted, duringGap } = changeView(entry);
  // Findings have lines of their own.
  if (objects.length + effects.length === 0) return [];
  const what = objects.map(
    ({ kind, name, action, authors }) =>
      `${kind} ${name} was ${action}${authors && ` by ${authors}`}.`,
  );
  const text = sentences(
    ...what,
    duringGap && 'It happened at some time during the gap.',
    repeats && `It happened ${repeats.count} times, last at ${fullTime(at)}.`,
    omitted > 0 && `${omitted} more details are left out.`,
  );
  const fields = objects
    .flatMap((object) => object.fields)
    .map(({ label, values }) => (values ? `${label}: ${values.from} → ${values.to}` : label));
  const details = [...fields, ...effects.map((effect) => effect.text)];
  return [{ at: repeats?.since ?? at, label: 'Change', text, details }];
}

function gapLine({ from, until, input }: GapEntry): Line {
  const cause = input ? `could not read ${input.resource}` : 'was not running';
  const end = until ? `until ${fullTime(until)}` : 'from here on';
  return { at: from, label: 'Gap', text: `Hookscope ${cause} ${end}.` };
}

function episodeLines(episode: EpisodeView, range: ChangesDocument): Line[] {
  const { finding, from, until, unseenSince, beganUnseen, severity, message, duration } = episode;
  const lines: Line[] = [];
  if (from >= range.from && (isOutage(episode) || !beganUnseen)) {
    const label = `${beganUnseen ? 'Found firing' : 'Started'} (${severity})`;
    lines.push({ at: from, label, text: finding, details: [message] });
  }
  if (until && until <= range.to) {
    const when = unseenSince && `It ended at some time after ${fullTime(unseenSince)}.`;
    lines.push({
      at: until,
      label: 'Ended',
      text: sentences(`${finding}, after ${duration}.`, when),
    });
  }
  return lines;
}

function outageItem({ finding, from, until, duration, calls }: EpisodeView): string {
  const end = until ? `to ${fullTime(until)}` : 'and not seen to end';
  return `- ${markdownText(sentences(`${finding}: ${duration}, from ${fullTime(from)} ${end}.`, calls && `${calls}.`))}`;
}

function lineItem({ at, label, text, details = [] }: Line): string {
  const head = `- ${fullTime(at)} **${label}:** ${markdownText(text)}`;
  return [head, ...details.map((detail) => `  - ${markdownText(detail)}`)].join('\n');
}

export function incidentTimeline(document: ChangesDocument, now: string): string {
  const { cluster, from, to, subject, history, completeFrom } = document;
  const episodes = sortBy(document.episodes, (each) => each.from).map((each) =>
    episodeView(each, now),
  );
  const lines = [
    ...document.gaps.map(gapLine),
    ...document.changes.flatMap(changeLine),
    ...episodes.flatMap((episode) => episodeLines(episode, document)),
  ];
  const caveats = [
    history.since > from && `Nothing is recorded before ${fullTime(history.since)}.`,
    completeFrom &&
      `The range holds too much to list. Some of what came before ${fullTime(completeFrom)} is left out.`,
    history.problem,
  ];
  const blocks = [
    `# Webhook timeline of ${markdownText(cluster)}`,
    markdownText(
      `From ${fullTime(from)} to ${fullTime(to)}${subject ? `, about "${subject}"` : ''}.`,
    ),
    ...caveats.flatMap((caveat) => (caveat ? `> **${markdownText(caveat)}**` : [])),
    '## Outages',
    episodes.filter(isOutage).map(outageItem).join('\n') || 'None was seen.',
    '## Timeline',
    sortBy(lines, ({ at }) => at)
      .map(lineItem)
      .join('\n') || 'No change was seen.',
  ];
  return `${blocks.join('\n\n')}\n`;
}
