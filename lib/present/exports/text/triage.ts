import type { Diagnosis, Triage } from '@/lib/questions/triage/triage';
import { fixLines } from './findings';
import { labelled, nameOf, render, section, type Lines } from './layout';

function diagnosisLines({
  cause,
  message,
  webhook,
  candidates,
  today,
  alsoBroken,
  steps,
}: Diagnosis): Lines {
  return [
    '',
    `${cause}: ${message}`,
    webhook && `Webhook: ${nameOf(webhook)}`,
    today && `Now: ${today.message}`,
    ...section(
      'Candidates, likeliest first. Pass one as --candidate to get its commands.',
      webhook ? [] : candidates.map((each) => `${each.type}:${each.configuration}:${each.webhook}`),
    ),
    ...section(
      'Also broken in the same chain',
      alsoBroken.map((other) => `${nameOf(other)}: ${other.message}`),
    ),
    ...steps.flatMap((step, index) =>
      section(`${index + 1}. ${step.title}`, [
        ...fixLines(step),
        ...labelled('Look', step.diagnose),
      ]),
    ),
  ];
}

export function triageText({ message, errors }: Triage): string {
  return render(errors.length > 0 ? errors.flatMap(diagnosisLines) : [message]);
}
