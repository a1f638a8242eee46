'use client';

import { use, type ReactNode } from 'react';
import { StatusLight } from '@/components/shell/StatusLight';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { Loaded } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { TableSection } from '@/components/ui/Table';
import { TONE_TEXT } from '@/components/ui/tones';
import { SEVERITIES } from '@/lib/analysis/checks/severity';
import { sortBy } from '@/lib/base/collections';
import { LostAtContext } from '@/lib/client/live-updates';
import { useClusters, useClusterStatus } from '@/lib/client/queries';
import { useAtParameter } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import { isTrouble } from '@/lib/model/snapshot/snapshot';
import type { ClusterStatus } from '@/lib/present/views/clusters';
import { ClusterLink } from './ClusterLinks';
import { FleetOverview } from './FleetOverview';
import { InputNote, InputTable } from './InputTable';

const UNKNOWN = <span className="text-muted">Unknown</span>;

function FindingCounts({ id, findings, acceptedCritical, notEvaluated }: ClusterStatus): ReactNode {
  if (!findings) return UNKNOWN;
  const present = SEVERITIES.filter((severity) => findings[severity] > 0);
  return (
    <AppLink
      href={links.findings()}
      cluster={id}
      className="flex min-h-6 min-w-44 flex-wrap items-center gap-1.5"
    >
      {present.map((severity) => (
        <Badge key={severity} tone={severity}>{`${findings[severity]} ${severity}`}</Badge>
      ))}
      {Boolean(acceptedCritical) && (
        <Badge tone="critical">{acceptedCritical} accepted but critical</Badge>
      )}
      {notEvaluated ? (
        <Badge tone="accepted">{notEvaluated} not evaluated</Badge>
      ) : (
        present.length === 0 && !acceptedCritical && 'None'
      )}
    </AppLink>
  );
}

/** Worst first. */
const VERDICTS = ['failing', 'degraded', 'unknown', 'calm'];

function Now({ id, verdict, incident, incidents = 0, state }: ClusterStatus): ReactNode {
  const isCutOff = use(LostAtContext) !== undefined;
  if (!incident) return verdict === 'calm' && !isCutOff ? 'No incident' : UNKNOWN;
  return (
    <>
      <AppLink
        href={links.incident(incident.id)}
        cluster={id}
        className={`font-semibold hover:underline ${TONE_TEXT[incident.severity]}`}
      >
        {incident.title}
      </AppLink>
      {incidents > 1 && ` and ${incidents - 1} more`}
      {(state !== 'synced' || isCutOff) && ', when last seen'}
    </>
  );
}

function State(status: ClusterStatus): ReactNode {
  const trouble =
    status.state === 'synced' ? undefined : status.inputs.find(({ state }) => isTrouble(state));
  return (
    <>
      <StatusLight status={status} />
      {trouble && (
        <p className="max-w-md min-w-64 text-sm text-muted">
          <InputNote {...trouble} />
        </p>
      )}
    </>
  );
}

export function ClustersPage(): ReactNode {
  const current = useClusterStatus();
  return (
    <Page
      title="Clusters"
      lead="What Hookscope watches, and how much of each cluster it can see."
      actions={<ExportMenu page="clusters" />}
    >
      <Loaded query={useClusters(useAtParameter())}>
        {({ clusters }) => (
          <>
            <TableSection
              label="Clusters"
              rows={sortBy(clusters, ({ verdict = 'unknown' }) =>
                String(VERDICTS.indexOf(verdict)),
              )}
              columns={{
                Cluster: ({ id }) => (
                  <ClusterLink
                    id={id}
                    href={links.matrix()}
                    className="link name sm:whitespace-nowrap"
                  />
                ),
                Now: (status) => (
                  <div className="min-w-40">
                    <Now {...status} />
                  </div>
                ),
                State: (status) => <State {...status} />,
                Kubernetes: ({ serverVersion }) => serverVersion ?? UNKNOWN,
                Webhooks: ({ webhooks }) => webhooks ?? UNKNOWN,
                Findings: (status) => <FindingCounts {...status} />,
              }}
            />
            {clusters.length > 1 && <FleetOverview ids={clusters.map(({ id }) => id)} />}
            {current && (
              <Section
                title={
                  <>
                    Inputs of <span className="normal-case">{current.id}</span>
                  </>
                }
              >
                <InputTable inputs={current.inputs} />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
