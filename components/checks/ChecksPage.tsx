'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Loaded } from '@/components/ui/Loaded';
import { ListSection, Page } from '@/components/ui/Page';
import { FAMILIES } from '@/lib/analysis/checks/families';
import type { Severity } from '@/lib/analysis/checks/severity';
import { groupBy } from '@/lib/base/collections';
import { usePageView } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import type { CheckLine } from '@/lib/present/views/checks';

function Tally({ of, areAccepted }: { of: readonly Severity[]; areAccepted?: boolean }): ReactNode {
  return [...groupBy(of, (severity) => severity)].map(([severity, { length }]) => (
    <Badge key={severity} tone={areAccepted ? 'accepted' : severity}>
      {length} {severity}
      {areAccepted && ', accepted'}
    </Badge>
  ));
}

function Status({ severities, accepted, evaluated }: CheckLine): ReactNode {
  if (severities.length + accepted.length === 0 && evaluated === 'fully') {
    return <span className="text-sm text-muted">Not firing</span>;
  }
  return (
    <div className="flex flex-col items-end gap-1">
      <Tally of={severities} />
      <Tally of={accepted} areAccepted />
      {evaluated !== 'fully' && (
        <Badge tone="accepted">
          {evaluated === 'partly' ? 'Partly evaluated' : 'Not evaluated'}
        </Badge>
      )}
    </div>
  );
}

export function ChecksPage(): ReactNode {
  return (
    <Page
      title="Checks"
      lead="Each has a runbook page. Their ids never change, so your runbooks can link to them."
    >
      <Loaded query={usePageView('checks')}>
        {(checks) => (
          <div className="gap-5 *:mb-5 *:break-inside-avoid lg:columns-2">
            {Object.entries(FAMILIES).map(([family, title]) => (
              <ListSection key={family} title={title}>
                {checks
                  .filter((check) => check.family === family)
                  .map((check) => (
                    <li
                      key={check.id}
                      className="relative flex items-center gap-1.5 px-3 py-1.5 hover:bg-raised/50"
                    >
                      <div className="flex-1">
                        <AppLink
                          href={links.check(check.id)}
                          className="link name after:absolute after:inset-0"
                        >
                          {check.id}
                        </AppLink>
                        <p className="text-muted">{check.title}</p>
                      </div>
                      <Status {...check} />
                    </li>
                  ))}
              </ListSection>
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
