import type { ReactNode } from 'react';
import { EnforcementLabel } from '@/components/policies/EnforcementLabel';
import { OutcomeNotice } from '@/components/resources/OutcomeNotice';
import { NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Section } from '@/components/ui/Page';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { links } from '@/lib/model/links/links';
import { enforces } from '@/lib/model/snapshot/enforcement';
import { resourceName, webhookKey } from '@/lib/model/snapshot/snapshot';
import type { Explanation, WebhookVerdict } from '@/lib/questions/simulator/explain';

const LIST = 'card divide-y divide-line *:px-3 *:py-2';
const POLICY_OUTCOMES = {
  called: 'applies',
  skipped: 'skipped',
  undecided: 'undecided',
  refused: 'refuses',
};

interface VerdictsProps {
  title: string;
  verdicts: readonly WebhookVerdict[];
}

function VerdictList({ title, verdicts }: VerdictsProps): ReactNode {
  return (
    <ul aria-label={title} className={LIST}>
      {verdicts.map((verdict) => (
        <li key={webhookKey(verdict)}>
          <WebhookLink {...verdict} />
          <p className="text-muted">{verdict.message}</p>
        </li>
      ))}
    </ul>
  );
}

function Verdicts({ title, verdicts }: VerdictsProps): ReactNode {
  return (
    verdicts.length > 0 && (
      <Section title={title} level={3}>
        <VerdictList title={title} verdicts={verdicts} />
      </Section>
    )
  );
}

function Calls({ called, undecided }: Explanation): ReactNode {
  return (
    <ol aria-label="Called" className={LIST}>
      {called.length === 0 && (
        <li className="text-muted">
          {undecided.length > 0 ? 'No webhook is certain to be called.' : 'No webhook.'}
        </li>
      )}
      {called.map((call, index) => (
        <li key={webhookKey(call)} className="flex gap-3">
          <span
            aria-hidden
            className="grid size-5 shrink-0 place-items-center rounded-full bg-good-soft text-sm font-semibold text-good"
          >
            {index + 1}
          </span>
          <div className="min-w-0">
            <WebhookLink {...call} />{' '}
            {call.backend === 'down' && (
              <Badge tone={call.failurePolicy === 'Fail' ? 'critical' : 'warning'}>
                The call fails
              </Badge>
            )}
            <p className="text-muted">
              Sent as <span className="name text-ink">{call.sentVersion}</span>. {call.message}
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}

export function ExplanationCard(explanation: Explanation): ReactNode {
  const { request, refused, undecided, skipped, policies, notes } = explanation;
  const target =
    resourceName(request.resource, request.group) +
    (request.subresource && `/${request.subresource}`);
  const unrelated = skipped.filter(({ reason }) => reason === 'resource');
  const relatedPolicies = policies.filter(({ reason }) => reason !== 'resource');
  return (
    <article className="space-y-4">
      <h2 className="name text-[14px]! font-bold">
        {[
          request.operation,
          target,
          request.version,
          request.name,
          request.namespace && request.resource !== 'namespaces' && `in ${request.namespace}`,
        ]
          .filter(Boolean)
          .join(' ')}
      </h2>
      <OutcomeNotice {...explanation.outcome} />
      <Verdicts title="The request is refused by" verdicts={refused} />
      <Section title="Called, in order" level={3}>
        <Calls {...explanation} />
      </Section>
      <Verdicts title="Undecided" verdicts={undecided} />
      {relatedPolicies.length > 0 && (
        <Section title="Admission policies" level={3}>
          <ul className={LIST}>
            {relatedPolicies.map(({ policy, binding, outcome, message, ...enforcement }) => (
              <li key={`${enforcement.type} ${binding}`}>
                <NameLink href={links.policy(policy, enforcement.type)} name={policy} />{' '}
                <Badge tone={outcome === 'called' && enforces(enforcement) ? 'good' : 'info'}>
                  {POLICY_OUTCOMES[outcome]}
                </Badge>{' '}
                {outcome !== 'skipped' && <EnforcementLabel {...enforcement} />}
                <p className="text-muted">
                  {message} Bound by {binding}.
                </p>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Verdicts
        title="Not called"
        verdicts={skipped.filter(({ reason }) => reason !== 'resource')}
      />
      {unrelated.length > 0 && (
        <details className="space-y-2">
          <summary className="py-1 text-muted">
            Webhooks for other resources ({unrelated.length})
          </summary>
          <VerdictList title="Webhooks for other resources" verdicts={unrelated} />
        </details>
      )}
      <p className="text-muted">{notes.join(' ')}</p>
    </article>
  );
}
