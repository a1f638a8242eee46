import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ListSection } from '@/components/ui/Page';
import { groupBy } from '@/lib/base/collections';
import { links } from '@/lib/model/links/links';
import type { FindingSummary } from '@/lib/present/views/finding-summary';
import { SeverityColumn } from './SeverityBadge';
import { Since } from './Since';

interface Props {
  title: string;
  findings: readonly FindingSummary[];
  level?: 2 | 3;
  /** They no longer fire, so they are drawn quietly. */
  areResolved?: boolean;
}

/** Draws nothing for no findings. */
export function FindingList({ title, findings, level, areResolved }: Props): ReactNode {
  // A mutating and a validating configuration often share a name, and then only the id differs.
  const byMessage = groupBy(findings, ({ message }) => message);
  const hasTwin = (message: string): boolean => byMessage.get(message)?.length !== 1;
  return (
    <ListSection title={title} level={level}>
      {findings.map((finding) => (
        <li
          key={finding.id}
          className={`relative flex gap-x-3 gap-y-1 max-sm:flex-col px-3 py-2.5 hover:bg-raised/50 ${finding.accepted || areResolved ? 'text-muted' : ''}`}
        >
          <SeverityColumn {...finding} isResolved={areResolved} />
          <div className="min-w-0">
            <AppLink
              href={links.finding(finding.id)}
              className="font-semibold after:absolute after:inset-0 hover:text-link"
            >
              {finding.title}
            </AppLink>
            <Since {...finding} />
            <p className="wrap-anywhere">{finding.message}</p>
            {hasTwin(finding.message) && <p className="name text-muted">{finding.id}</p>}
            {finding.team && <p className="wrap-anywhere text-muted">Team: {finding.team}</p>}
            {finding.accepted && <p>Accepted: {finding.accepted.reason}</p>}
          </div>
        </li>
      ))}
    </ListSection>
  );
}
