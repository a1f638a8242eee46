'use client';

import type { ReactNode } from 'react';
import { StatusLight } from '@/components/shell/StatusLight';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Loaded } from '@/components/ui/Loaded';
import { Page, Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import { SEVERITIES } from '@/lib/analysis/checks/severity';
import { useClusters, useClusterStatus, useDifferences } from '@/lib/client/queries';
import { links } from '@/lib/model/links/links';
import { isTrouble } from '@/lib/model/snapshot/snapshot';
import type { ClusterStatus, Difference } from '@/lib/present/views/fleet';
import { InputNote, InputTable } from './InputTable';

function FindingCounts({ id, findings, acceptedCritical, notEvaluated }: ClusterStatus): ReactNode {
  if (!findings) return <span className="text-muted">Unknown</span>;
  const present = SEVERITIES.filter((severity) => findings[severity] > 0);
  return (
    <AppLink
      href={links.findings()}
      cluster={id}
      className="flex min-h-6 flex-wrap items-center gap-1.5"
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

function State(status: ClusterStatus): ReactNode {
  const trouble =
    status.state === 'synced' ? undefined : status.inputs.find(({ state }) => isTrouble(state));
  return (
    <>
      <StatusLight status={status} />
      {trouble && (
        <p className="max-w-md text-sm text-muted">
          <InputNote {...trouble} />
        </p>
      )}
    </>
  );
}

function Values({ values, ...webhook }: Difference): ReactNode {
  return values.map(({ value, clusters }) => (
    <p key={value} className="leading-6">
      <span className="name">{value}</span> <span className="text-muted">in</span>
      {clusters.map((cluster) => (
        <AppLink
          key={cluster}
          href={links.webhook(webhook)}
          cluster={cluster}
          className="link ml-1.5"
        >
          {cluster}
        </AppLink>
      ))}
    </p>
  ));
}

function Differences(): ReactNode {
  return (
    <Section title="Where the same webhook differs">
      <Loaded query={useDifferences()}>
        {(differences) =>
          differences.length === 0 ? (
            <p className="card px-3 py-2 text-muted">
              No webhook differs between the clusters that could be read.
            </p>
          ) : (
            <Table
              label="Differences"
              rows={differences}
              columns={{
                Webhook: ({ webhook, type, configuration }) => (
                  <>
                    <span className="name block">{webhook}</span>
                    <span className="text-sm text-muted">
                      {type}, in {configuration}
                    </span>
                  </>
                ),
                Field: ({ field }) => field,
                Values: (difference) => <Values {...difference} />,
              }}
            />
          )
        }
      </Loaded>
    </Section>
  );
}

export function ClustersPage(): ReactNode {
  const current = useClusterStatus();
  return (
    <Page title="Clusters" lead="What Hookscope watches, and how much of each cluster it can see.">
      <Loaded query={useClusters()}>
        {({ clusters }) => (
          <>
            <Table
              label="Clusters"
              rows={clusters}
              columns={{
                Cluster: ({ id }) => (
                  <AppLink href={links.matrix()} cluster={id} className="link name">
                    {id}
                  </AppLink>
                ),
                State: (status) => <State {...status} />,
                Kubernetes: ({ serverVersion }) =>
                  serverVersion ?? <span className="text-muted">Unknown</span>,
                Webhooks: ({ webhooks }) => webhooks ?? <span className="text-muted">Unknown</span>,
                Findings: (status) => <FindingCounts {...status} />,
              }}
            />
            {clusters.length > 1 && <Differences />}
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
