import type { CheckContext, Observation } from '@/lib/analysis/checks/check';
import { nameOfCallee } from '@/lib/analysis/evidence/callee';
import { impliedFailuresOf } from '@/lib/analysis/evidence/same-connection';
import { unique } from '@/lib/base/collections';
import { listOf, sentences } from '@/lib/base/words';
import { aboutCallees, isAmong } from './failures';

/** Adds to a finding of failed calls the callees that must fail for the same reason. */
export function withImpliedFailures<Finding extends Omit<Observation, 'key'>>(
  context: CheckContext,
  finding: Finding,
): Finding {
  const { failures, impact, subjects, resources, message } = finding;
  if (!failures || impact !== 'refused') return finding;
  const implied = [...impliedFailuresOf(context.snapshot)]
    .filter(([callee, seen]) => isAmong(subjects, seen.callee) && !isAmong(subjects, callee))
    .map(([callee]) => callee);
  if (implied.length === 0) return finding;

  const topic = aboutCallees(context, '', implied);
  const names = listOf(unique(implied.map(nameOfCallee)), 2);
  return {
    ...finding,
    subjects: [...subjects, ...topic.subjects],
    resources: unique([...resources, ...topic.resources]),
    message: sentences(
      message,
      `Calls to ${names} use the same connection, so they would fail too.`,
    ),
  };
}
