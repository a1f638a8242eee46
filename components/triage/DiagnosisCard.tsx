import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Facts } from '@/components/ui/Facts';
import { Notice } from '@/components/ui/Notice';
import { Section } from '@/components/ui/Page';
import { WebhookLink } from '@/components/webhooks/WebhookLink';
import { setUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import { webhookKey } from '@/lib/model/snapshot/snapshot';
import type { Diagnosis } from '@/lib/questions/triage/triage';
import { WayOut } from './WayOut';

const TODAY_TONES = { broken: 'critical', recovered: 'good', unknown: 'info' } as const;

function Candidates({ candidates, webhook }: Diagnosis): ReactNode {
  return (
    <Section title="It could be any of these, likeliest first" level={3}>
      <ul className="card divide-y divide-line">
        {candidates.map((candidate) => (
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
              onClick={() => setUrlQuery({ candidate: webhookKey(candidate) })}
              className="control aria-pressed:border-link aria-pressed:bg-selected"
            >
              Show its commands
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function DiagnosisCard(diagnosis: Diagnosis): ReactNode {
  const { message, cause, quote, webhook, candidates, crd, policy, today, alsoBroken, steps } =
    diagnosis;
  return (
    <article className="space-y-4">
      <div className="card space-y-3 p-4">
        <h2 className="text-[15px] font-semibold">{message}</h2>
        <Facts
          items={{
            Webhook: webhook && <WebhookLink {...webhook} />,
            CRD: crd && (
              <AppLink href={links.resource(crd)} className="link name">
                {crd}
              </AppLink>
            ),
            Policy: policy && <span className="name">{policy}</span>,
            Cause: <span className="name">{cause}</span>,
            Error: <span className="name text-muted">{quote}</span>,
          }}
        />
        {today && (
          <Notice tone={TODAY_TONES[today.state]} title="Now:">
            {today.message}
          </Notice>
        )}
      </div>
      {candidates.length > (webhook ? 1 : 0) && <Candidates {...diagnosis} />}
      {alsoBroken.length > 0 && (
        <Section title="Also broken in the same chain" level={3}>
          <ul className="card divide-y divide-line">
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
          </ul>
        </Section>
      )}
      {steps.length > 0 && (
        <Section title="How to recover: use the first step that is possible for you" level={3}>
          <WayOut steps={steps} />
        </Section>
      )}
    </article>
  );
}
