'use client';

import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { UrlInput, UrlSelect } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Notices } from '@/components/ui/Notice';
import { Page } from '@/components/ui/Page';
import { Placeholder } from '@/components/ui/Placeholder';
import { SEVERITIES } from '@/lib/analysis/checks/severity';
import { usePageView } from '@/lib/client/queries';
import { useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { FindingsView } from '@/lib/present/views/findings';
import { FindingTable } from './FindingTable';
import { NotEvaluatedList } from './NotEvaluatedList';

function NoFindings({ total, notEvaluated }: FindingsView): ReactNode {
  if (total > 0) {
    return (
      <Placeholder title="No finding matches these filters">
        <AppLink href={links.findings()}>Clear the filters</AppLink>
      </Placeholder>
    );
  }
  return notEvaluated.length > 0 ? (
    <Placeholder title="No findings from the checks that ran">
      The checks below could not be evaluated.
    </Placeholder>
  ) : (
    <Placeholder title="No findings">Every check ran, and found nothing.</Placeholder>
  );
}

export function FindingsPage(): ReactNode {
  const query = usePageView('findings', { keepPrevious: true });
  const teams = query.data?.teams ?? [];
  const { team } = useUrlQuery();
  return (
    <Page title="Findings" isWide>
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by webhook, resource or text" />
        <UrlSelect name="severity" label="Severity" any="Any severity" options={SEVERITIES} />
        <UrlSelect name="check" label="Check" any="Any check" options={query.data?.checks ?? []} />
        <UrlSelect
          name="application"
          label="Application"
          any="Any application"
          options={query.data?.applications ?? []}
        />
        {(teams.length > 0 || team) && (
          <UrlSelect name="team" label="Team" any="Any team" options={teams} />
        )}
        <ExportMenu page="findings" />
      </div>
      <Loaded query={query}>
        {(view) => (
          <>
            <Notices
              tone="info"
              title="hookscope.yaml:"
              texts={view.staleAcceptances.map(({ message }) => message)}
            />
            {view.groups.length > 0 ? (
              <FindingTable groups={view.groups} />
            ) : (
              <NoFindings {...view} />
            )}
            <NotEvaluatedList items={view.notEvaluated} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
