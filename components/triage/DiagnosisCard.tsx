import { useState, type ReactNode } from 'react';
import { Steps } from '@/components/incidents/Steps';
import { NamespaceList } from '@/components/namespaces/NamespaceLink';
import { NameLink } from '@/components/ui/AppLink';
import { asName, Facts } from '@/components/ui/Facts';
import { Notice } from '@/components/ui/Notice';
import { ListSection, Section } from '@/components/ui/Page';
import { TeamRunbookLink } from '@/components/ui/TeamRunbookLink';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { links } from '@/lib/model/links/links';
import { webhookKey } from '@/lib/model/snapshot/snapshot';
import type { Diagnosis } from '@/lib/questions/triage/triage';
import { useChoices } from './choices';

const TODAY_TONES = { broken: 'critical', recovered: 'good', unknown: 'info' } as const;

const FIRST_CANDIDATES = 10;

function Candidates({ candidates, webhook }: Diagnosis): ReactNode {
  const [, choose] = useChoices();
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? candidates : candidates.slice(0, FIRST_CANDIDATES);
  return (
    <Section title="It could be any of these, likeliest first" level={3}>
      <ul className="card divide-y divide-line">
        {shown.map((candidate) => (
          <li
            key={webhookKey(candidate)}
            className="flex items-center justify-between gap-3 px-3 py-1.5"
          >
            <span>
              <WebhookLink {...candidate} />
            </span>
            <button
              type="button"
              aria-pressed={webhook !== undefined && webhookKey(webhook) === webhookKey(candidate)}
              onClick={() => choose({ candidate: webhookKey(candidate) })}
              className="control aria-pressed:border-link aria-pressed:bg-selected"
            >
              Show its commands
            </button>
          </li>
        ))}
      </ul>
      {shown.length < candidates.length && (
        <button type="button" className="control" onClick={() => setShowsAll(true)}>
          Show all {candidates.length} suspects
        </button>
      )}
    </Section>
  );
}

export function DiagnosisCard(diagnosis: Diagnosis): ReactNode {
  const { message, cause, quote, webhook, candidates, crd, policy, today, alsoBroken, steps } =
    diagnosis;
  const { detail, count, namespaces, runbook } = diagnosis;
  return (
    <article className="space-y-4">
      <div className="card space-y-3 p-4">
        <h2 className="text-[15px] font-semibold">{message}</h2>
        <Facts
          items={{
            Webhook: webhook && <WebhookLink {...webhook} />,
            CRD: crd && <NameLink href={links.resource(crd)} name={crd} />,
            Policy: policy && <NameLink href={links.policy(policy)} name={policy} />,
            Cause: asName(cause),
            Detail: asName(detail),
            Seen: count > 1 && `${count} times`,
            In: namespaces.length > 0 && <NamespaceList names={namespaces} />,
            Error: <span className="name text-muted">{quote}</span>,
          }}
        />
        {today && (
          <Notice tone={TODAY_TONES[today.state]} title="Now:">
            {today.message}
          </Notice>
        )}
        <TeamRunbookLink href={runbook} />
      </div>
      {candidates.length > (webhook ? 1 : 0) && <Candidates {...diagnosis} />}
      <ListSection title="Also broken in the same chain" level={3}>
        {alsoBroken.map((other) => (
          <li key={webhookKey(other)} className="px-3 py-2">
            <WebhookLink {...other} />
            <p className="text-muted">
              {other.message}{' '}
              {other.failurePolicy === 'Fail'
                ? 'It may refuse the request once the first webhook is fixed.'
                : 'Requests pass it unchecked.'}
            </p>
          </li>
        ))}
      </ListSection>
      {steps.length > 0 && (
        <Section title="Mitigation, safest first" level={3}>
          <Steps steps={steps} />
        </Section>
      )}
    </article>
  );
}
