import type { ReactNode } from 'react';
import { EnforcementLabel } from '@/components/policies/EnforcementLabel';
import { OutcomeNotice } from '@/components/resources/OutcomeNotice';
import { NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { ListSection, Section } from '@/components/ui/Page';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { sentences } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import { enforces } from '@/lib/model/snapshot/enforcement';
import { resourceName, webhookKey } from '@/lib/model/snapshot/snapshot';
import type { Explanation, WebhookVerdict } from '@/lib/questions/simulator/explain';

const POLICY_OUTCOMES = {
  called: 'applies',
  skipped: 'skipped',
  undecided: 'undecided',
  refused: 'refuses',
};

function verdictRows(verdicts: readonly WebhookVerdict[]): ReactNode {
  return verdicts.map((verdict) => (
    <li key={webhookKey(verdict)} className="px-3 py-2">
      <WebhookLink {...verdict} />
      <p className="text-muted">{verdict.message}</p>
    </li>
  ));
}

function Calls({ called, undecided }: Explanation): ReactNode {
  return (
    <ol aria-label="Called" className="card divide-y divide-line *:px-3 *:py-2">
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
        {sentences(
          request.operation,
          target,
          request.version,
          request.name,
          request.namespace && request.resource !== 'namespaces' && `in ${request.namespace}`,
        )}
      </h2>
      <OutcomeNotice {...explanation.outcome} />
      <ListSection title="The request is refused by" level={3}>
        {verdictRows(refused)}
      </ListSection>
      <Section title="Called, in order" level={3}>
        <Calls {...explanation} />
      </Section>
      <ListSection title="Undecided" level={3}>
        {verdictRows(undecided)}
      </ListSection>
      <ListSection title="Admission policies" level={3}>
        {relatedPolicies.map(({ policy, binding, outcome, message, ...enforcement }) => (
          <li key={`${enforcement.type} ${binding}`} className="px-3 py-2">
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
      </ListSection>
      <ListSection title="Not called" level={3}>
        {verdictRows(skipped.filter(({ reason }) => reason !== 'resource'))}
      </ListSection>
      {unrelated.length > 0 && (
        <details className="space-y-2">
          <summary className="py-1 text-muted">
            Webhooks for other resources ({unrelated.length})
          </summary>
          <ul aria-label="Webhooks for other resources" className="card divide-y divide-line">
            {verdictRows(unrelated)}
          </ul>
        </details>
      )}
      <p className="text-muted">{notes.join(' ')}</p>
    </article>
  );
}
