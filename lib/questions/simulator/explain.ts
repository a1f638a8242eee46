import type { Address } from '@/lib/analysis/admission/endpoints';
import { matchPolicy } from '@/lib/analysis/admission/match-policy';
import { matchWebhook } from '@/lib/analysis/admission/match-webhook';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { skipped, type Verdict } from '@/lib/analysis/admission/verdict';
import { listOf } from '@/lib/base/words';
import { healthOf, type Health } from '@/lib/analysis/health/backend';
import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import { callOf, type Call, type PolicyRef } from '@/lib/analysis/report/coverage-document';
import { CONFIGURATION_INPUTS, POLICY_INPUTS } from '@/lib/model/snapshot/inputs';
import type { FailurePolicy, Operation } from '@/lib/model/snapshot/objects';
import {
  refOf,
  unknownInputs,
  type Snapshot,
  type Webhook,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import { toAdmissionRequest, type Request } from './request';

type Reasoned = Pick<Verdict, 'reason' | 'message'>;
export type WebhookVerdict = WebhookRef & Reasoned;

export interface Explanation extends Envelope {
  /** What was simulated. The objects are never sent back. */
  readonly request: Address & {
    readonly operation: Operation;
    readonly namespace?: string;
    readonly name?: string;
  };
  readonly called: readonly (Call &
    Reasoned & { readonly failurePolicy: FailurePolicy; readonly backend: Health['state'] })[];
  readonly skipped: readonly WebhookVerdict[];
  readonly undecided: readonly WebhookVerdict[];
  readonly refused: readonly WebhookVerdict[];
  readonly policies: readonly (PolicyRef & Reasoned & Pick<Verdict, 'outcome'>)[];
  readonly notes: readonly string[];
}

interface Judged {
  readonly webhook: Webhook;
  readonly verdict: Verdict;
}

/**
 * A refusal ends the request. Mutating webhooks before it have run by then, but no validating one
 * has: their conditions are all evaluated before the first is called.
 */
function stopAtRefusal(judged: readonly Judged[]): readonly Judged[] {
  const position = judged.findIndex(
    ({ webhook, verdict }) =>
      verdict.outcome === 'refused' &&
      (webhook.type === 'mutating' || verdict.reason !== 'dry-run'),
  );
  const refuser = judged[position]?.webhook;
  if (!refuser) return judged;
  const unreached = skipped(
    'request-refused',
    `It matches, but ${refuser.webhook} fails the request first.`,
  );
  return judged.map(({ webhook, verdict }, index) => {
    const hasRun = webhook.type === 'mutating' && index < position;
    const isCutOff = !hasRun && (verdict.outcome === 'called' || verdict.outcome === 'undecided');
    return { webhook, verdict: isCutOff ? unreached : verdict };
  });
}

function notesOn(
  snapshot: Snapshot,
  request: AdmissionRequest,
  judged: readonly Judged[],
): string[] {
  const mutates = judged.some(
    ({ webhook, verdict }) => webhook.type === 'mutating' && verdict.outcome !== 'skipped',
  );
  const unread = listOf(
    unknownInputs(snapshot, [...CONFIGURATION_INPUTS, ...POLICY_INPUTS]).map(
      ({ resource }) => resource,
    ),
  );
  return [
    'Nothing was sent to the cluster.',
    mutates && 'A mutation can change labels or fields, and with them which later webhooks match.',
    request.object &&
      'The object is taken as given. The API server would first fill in its defaults.',
    unread && `This leaves out ${unread}, which could not be read.`,
  ].filter((note): note is string => Boolean(note));
}

export function explain(snapshot: Snapshot, given: Request): Explanation {
  const request = toAdmissionRequest(snapshot, given);
  const judged = stopAtRefusal(
    snapshot.webhooks.map((webhook) => ({
      webhook,
      verdict: matchWebhook(webhook, request, snapshot),
    })),
  );
  const having = (outcome: Verdict['outcome']): Judged[] =>
    judged.filter(({ verdict }) => verdict.outcome === outcome);
  const verdictOf = ({ webhook, verdict }: Judged): WebhookVerdict => ({
    ...refOf(webhook),
    reason: verdict.reason,
    message: verdict.message,
  });

  const { endpoint, operation, namespace, name } = request;
  const { group, version, resource, subresource } = endpoint;
  return {
    ...envelopeOf(snapshot),
    request: { group, version, resource, subresource, operation, namespace, name },
    called: having('called').map((each) => ({
      ...callOf(each.webhook, each.verdict),
      ...verdictOf(each),
      failurePolicy: each.webhook.failurePolicy,
      backend: healthOf(snapshot, each.webhook.backend).state,
    })),
    skipped: having('skipped').map(verdictOf),
    undecided: having('undecided').map(verdictOf),
    refused: having('refused').map(verdictOf),
    policies: snapshot.policies.flatMap((policy) =>
      policy.bindings.map((binding) => {
        const { outcome, reason, message } = matchPolicy(policy, binding, request, snapshot);
        return {
          type: policy.type,
          policy: policy.name,
          binding: binding.name,
          outcome,
          reason,
          message,
        };
      }),
    ),
    notes: notesOn(snapshot, request, judged),
  };
}
