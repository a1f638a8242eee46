'use client';

import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { Code, Prose } from '@/components/ui/Code';
import { viewPage } from '@/components/ui/Loaded';
import { Notice, Notices } from '@/components/ui/Notice';
import { Page, Section } from '@/components/ui/Page';
import { TeamRunbookLink } from '@/components/ui/TeamRunbookLink';
import type { CheckView } from '@/lib/present/views/checks';

const PARTS = {
  meaning: 'Meaning',
  impact: 'Impact',
  diagnosis: 'Diagnosis',
  mitigation: 'Mitigation',
  ignoreWhen: 'When to ignore it',
  severity: 'Severity',
} as const;

function Objects({ title, yaml }: { title: string; yaml: string }): ReactNode {
  return (
    <Section title={title}>
      <Code label={title}>{yaml || '# No other objects.'}</Code>
    </Section>
  );
}

function Example({ given, faulty, fixed }: CheckView['example']): ReactNode {
  return (
    <details className="space-y-3">
      <summary className="eyebrow py-1">Example</summary>
      <p className="text-muted">
        In a cluster with the CRD widgets.shop.acme.dev, served as v1beta1 and v1, and a running
        Service shop-system/shop-webhook.
      </p>
      {given && <Objects title="Both examples include" yaml={given} />}
      <div className="grid items-start gap-3 md:grid-cols-2">
        <Objects title="This gives a finding" yaml={faulty} />
        <Objects title="This gives no finding" yaml={fixed} />
      </div>
    </details>
  );
}

function Check({
  id,
  title,
  runbook,
  findings,
  notEvaluated,
  teamRunbook,
  example,
}: CheckView): ReactNode {
  return (
    <Page
      title={title}
      lead={<span className="name">{id}</span>}
      actions={<TeamRunbookLink href={teamRunbook} />}
    >
      <Notices tone="warning" title="Not evaluated." texts={notEvaluated} />
      {findings.length + notEvaluated.length === 0 && (
        <Notice tone="good" title="Not firing now.">
          The check ran, and found nothing.
        </Notice>
      )}
      <div className={`grid items-start gap-5 ${findings.length > 0 ? 'lg:grid-cols-2' : ''}`}>
        <FindingList title="Firing now" findings={findings} />
        <Section title="Runbook">
          <div className="card space-y-4 p-4">
            {Object.entries(PARTS).map(([part, heading]) => (
              <div key={part} className="max-w-3xl">
                <h3 className="font-semibold">{heading}</h3>
                <p className="leading-5.5">
                  <Prose>{runbook[part as keyof typeof PARTS]}</Prose>
                </p>
              </div>
            ))}
          </div>
        </Section>
      </div>
      <Example {...example} />
    </Page>
  );
}

export const CheckPage = viewPage('check', Check);
