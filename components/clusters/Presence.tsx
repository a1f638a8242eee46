'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Facts } from '@/components/ui/Facts';
import { Loaded } from '@/components/ui/Loaded';
import { Table } from '@/components/ui/Table';
import type { GuardRef } from '@/lib/analysis/admission/guards';
import { sumOf } from '@/lib/base/collections';
import { count } from '@/lib/base/words';
import { useClusterIds, useFleetView } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import { refOf, webhookKey, type WebhookRef } from '@/lib/model/snapshot/snapshot';
import type { PresenceView } from '@/lib/present/views/fleet';
import { ClusterLinks } from './ClusterLinks';

function describePresence({ present, total, unknownIn }: PresenceView): string {
  const unread = unknownIn.length > 0 ? `, and unknown in ${unknownIn.length}` : '';
  return `In ${present} of ${total} clusters${unread}`;
}

function Details({ guard, view }: { guard: GuardRef; view: PresenceView }): ReactNode {
  const { missingIn, extraIn, unknownIn, differences } = view;
  const [page, index] =
    'webhook' in guard
      ? [links.webhook(guard), links.webhooks()]
      : [links.policy(guard.policy, guard.type), links.policies()];
  const list = (ids: readonly string[], href: string): ReactNode =>
    ids.length > 0 && <ClusterLinks ids={ids} href={href} />;
  return (
    <div className="space-y-3">
      <p>{describePresence(view)}.</p>
      <Facts
        items={{
          'Missing in': list(missingIn, index),
          'Extra in': list(extraIn, page),
          'Unknown in': list(unknownIn, links.clusters()),
        }}
      />
      {differences.items.length > 0 && (
        <Table
          label="Fields that differ"
          rows={differences.items.flatMap(({ clusters, fields }) =>
            fields.map((each) => ({ ...each, clusters })),
          )}
          columns={{
            Field: ({ field }) => field,
            Expected: ({ expected }) => <span className="name">{expected}</span>,
            Found: ({ actual }) => <span className="name">{actual}</span>,
            In: ({ clusters }) => list(clusters, page),
          }}
        />
      )}
      {differences.omitted > 0 && (
        <p className="text-muted">And {count(differences.omitted, 'more form')}.</p>
      )}
    </div>
  );
}

/** Where a webhook or a binding is missing, extra or different. */
export function PresenceDetails({
  guard,
  baseline,
}: {
  guard: GuardRef;
  baseline?: string;
}): ReactNode {
  const ref = 'webhook' in guard ? refOf(guard) : { type: guard.type, binding: guard.binding };
  return (
    <Loaded query={useFleetView('presence', { ...ref, baseline })}>
      {(view) => <Details guard={guard} view={view} />}
    </Loaded>
  );
}

function FleetLink(webhook: WebhookRef): ReactNode {
  const { data } = useFleetView('presence', refOf(webhook));
  if (!data) return null;
  const differing = sumOf(data.differences.items, ({ clusters }) => clusters.length);
  return (
    <p>
      <AppLink href={links.clusters({ q: webhook.webhook, open: webhookKey(webhook) })}>
        {describePresence(data)}
      </AppLink>
      {differing > 0 &&
        `. It has other settings in ${data.differences.omitted > 0 ? 'over ' : ''}${differing}.`}
    </p>
  );
}

/** "In 38 of 40 clusters". Draws nothing without a fleet. */
export function PresenceLine(webhook: WebhookRef): ReactNode {
  return useClusterIds().length > 1 && <FleetLink {...webhook} />;
}
