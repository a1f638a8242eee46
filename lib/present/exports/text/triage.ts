import { listOf } from '@/lib/base/words';
import type { Diagnosis, Triage } from '@/lib/questions/triage/triage';
import { fixLines } from './findings';
import { labelled, nameOf, render, section, type Lines } from './layout';

function diagnosisLines({
  cause,
  detail,
  count,
  namespaces,
  policy,
  runbook,
  message,
  webhook,
  candidates,
  today,
  alsoBroken,
  steps,
}: Diagnosis): Lines {
  return [
    '',
    `${detail ? `${cause} (${detail})` : cause}: ${message}`,
    webhook && `Webhook: ${nameOf(webhook)}`,
    policy && `Policy: ${policy}`,
    count > 1 && `Seen: ${count} times`,
    namespaces.length > 0 && `In: ${listOf(namespaces, 10)}`,
    runbook && `Runbook: ${runbook}`,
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
        ...labelled('Check', step.warning),
        ...fixLines(step),
        ...labelled('Look', step.diagnose),
      ]),
    ),
  ];
}

export function triageText({ message, errors, omitted }: Triage): string {
  if (errors.length === 0) return render([message]);
  const notice = `Only ${errors.length} of ${errors.length + omitted} different errors are shown. Pass a part of the text to see the others.`;
  return render([...errors.flatMap(diagnosisLines), '', omitted > 0 && notice]);
}
