import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { count, sentences } from '@/lib/base/words';
import { describeEnforcement } from '@/lib/model/snapshot/enforcement';
import { describeBlindSpots, knowsPolicies } from '@/lib/present/exports/wording';
import type { Explanation, WebhookVerdict } from '@/lib/questions/simulator/explain';
import { nameOf, render, section, type Lines } from './layout';

function policyLine(entry: Explanation['policies'][number]): string {
  const { policy, binding, outcome, message } = entry;
  const part = outcome === 'called' ? 'applies' : `is ${outcome}`;
  return `${policy} ${part} (binding ${binding}, ${describeEnforcement(entry)}): ${message}`;
}

export function explanationText(explanation: Explanation): string {
  const { request, called, skipped, undecided, refused, policies, notes } = explanation;
  const nobody = undecided.length > 0 ? 'None is certain to be: see Undecided.' : 'No webhook.';
  const unrelated = skipped.filter(({ reason }) => reason === 'resource' || reason === 'no-rules');
  const reasons = (verdicts: readonly WebhookVerdict[]): Lines =>
    verdicts.map((verdict) => `${nameOf(verdict)}: ${verdict.message}`);
  const calls = called.map(
    (call, index) =>
      `${index + 1}. ${nameOf(call)} as ${call.sentVersion}${call.backend === 'down' ? ': BACKEND DOWN' : ''}`,
  );
  return render([
    sentences(
      request.operation,
      resourcePath(request),
      request.version,
      request.name,
      request.namespace && request.resource !== 'namespaces' && `in ${request.namespace}`,
    ),
    explanation.outcome.message,
    ...section('Refused by', reasons(refused)),
    ...section('Called', calls.length > 0 ? calls : [nobody]),
    ...section('Undecided', reasons(undecided)),
    ...section('Policies', [
      ...policies.map(policyLine),
      !knowsPolicies(explanation) && 'Unknown: not every policy could be read.',
    ]),
    ...section('Skipped', [
      ...reasons(skipped.filter((each) => !unrelated.includes(each))),
      unrelated.length > 0 &&
        `${count(unrelated.length, 'webhook has', 'webhooks have')} no rule for this resource. -o json lists them.`,
    ]),
    '',
    ...notes,
    ...describeBlindSpots(explanation),
  ]);
}
