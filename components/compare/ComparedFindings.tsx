import type { ReactNode } from 'react';
import { SeverityColumn } from '@/components/findings/SeverityBadge';
import { ButtonLink } from '@/components/ui/AppLink';
import { CopyableCode } from '@/components/ui/Code';
import { ListSection } from '@/components/ui/Page';
import { sentences } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import type { ComparedFinding } from '@/lib/present/views/comparison';

interface Props {
  title: string;
  findings: readonly ComparedFinding[];
  areResolved?: boolean;
}

/** It offers no command, because the objects may not be in the cluster as they are described. */
function Details({ id, check, evidence, location, fix, isFiring }: ComparedFinding): ReactNode {
  return (
    <div className="space-y-2 px-3 pb-3 sm:pl-24">
      <p>{sentences(fix.summary, fix.risk, fix.withheld)}</p>
      {fix.snippet && <CopyableCode label={fix.snippet.title}>{fix.snippet.text}</CopyableCode>}
      <ul className="name text-muted">
        {evidence.map(({ field, value }, index) => (
          <li key={index}>
            {field}: {value}
          </li>
        ))}
        {location && (
          <li>
            {location.file}:{location.line}
          </li>
        )}
        <li>{id}</li>
      </ul>
      <p className="flex flex-wrap gap-1.5">
        <ButtonLink href={links.check(check)}>Runbook</ButtonLink>
        {isFiring && <ButtonLink href={links.finding(id)}>Open it as it is now</ButtonLink>}
      </p>
    </div>
  );
}

/** Each finding unfolds to its details. With no findings, it draws nothing. */
export function ComparedFindings({ title, findings, areResolved }: Props): ReactNode {
  return (
    <ListSection title={title}>
      {findings.map((finding) => (
        <li key={finding.id}>
          <details className="group">
            <summary className="flex cursor-pointer gap-3 px-3 py-2.5 hover:bg-raised/50">
              <SeverityColumn {...finding} isResolved={areResolved} />
              <span className="min-w-0 flex-1 wrap-anywhere">
                <span className="block font-semibold">{finding.title}</span>
                {finding.message}
                {finding.accepted && (
                  <span className="block">Accepted: {finding.accepted.reason}</span>
                )}
              </span>
              <span aria-hidden className="self-start text-muted group-open:rotate-180">
                ▾
              </span>
            </summary>
            <Details {...finding} />
          </details>
        </li>
      ))}
    </ListSection>
  );
}
