'use client';

import type { ReactNode } from 'react';
import { PresenceLine } from '@/components/clusters/Presence';
import { FindingList } from '@/components/findings/FindingList';
import { AppLink } from '@/components/ui/AppLink';
import { viewPage } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { CardSection, Page } from '@/components/ui/Page';
import { TeamRunbookLink } from '@/components/ui/TeamRunbookLink';
import { usePathSegments } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import { refOf } from '@/lib/model/snapshot/snapshot';
import type { WebhookDetails, WebhookView } from '@/lib/present/views/webhooks';
import { BackendHealth } from './BackendHealth';
import { BlastRadius } from './BlastRadius';
import { MatchSettings } from './MatchSettings';
import { ObservedTraffic } from './ObservedTraffic';

const PARTS = {
  Backend: BackendHealth,
  'Observed traffic': ObservedTraffic,
  'Blast radius': BlastRadius,
  Settings: MatchSettings,
};

function Webhook({ details }: { details: WebhookDetails }): ReactNode {
  const { type, configuration, installers, findings } = details;
  return (
    <article className="@container min-w-0 space-y-4">
      <h2 className="text-[14px]">
        <span className="capitalize">{type}</span> webhook in{' '}
        <AppLink href={links.configuration(type, configuration)} className="link name underline">
          {configuration}
        </AppLink>
        {installers.length > 0 && <span className="text-muted"> · {installers.join(', ')}</span>}
      </h2>
      <PresenceLine {...refOf(details)} />
      <FindingList title="Findings" findings={findings} level={3} />
      <div className="grid items-start gap-4 @4xl:grid-cols-2">
        {Object.entries(PARTS).map(([title, Part]) => (
          <CardSection key={title} title={title} level={3}>
            <Part {...details} />
          </CardSection>
        ))}
      </div>
    </article>
  );
}

function WebhooksOfName({ namesakes, others }: WebhookView): ReactNode {
  const { name = '' } = usePathSegments();
  return (
    <Page
      title={<span className="name">{name}</span>}
      actions={<TeamRunbookLink href={namesakes[0]?.runbook} />}
    >
      {namesakes.length > 1 && (
        <Notice tone="info" title={`${namesakes.length} webhooks have this name.`}>
          The name in an error does not show which of these failed, but the URL in it does. Compare
          the addresses below, or <AppLink href={links.triage()}>paste it into triage</AppLink>.
        </Notice>
      )}
      {others > 0 && (
        <Notice tone="info">
          This name is also used elsewhere.{' '}
          <AppLink href={links.webhookNamed(name)}>
            Show all {namesakes.length + others} side by side
          </AppLink>
          .
        </Notice>
      )}
      <div
        className={`grid items-start gap-x-6 gap-y-10 ${namesakes.length > 1 ? 'lg:grid-cols-2' : ''}`}
      >
        {namesakes.map((details) => (
          <Webhook key={links.webhook(details)} details={details} />
        ))}
      </div>
    </Page>
  );
}

export const WebhookPage = viewPage('webhook', WebhooksOfName);
