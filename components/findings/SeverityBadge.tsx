import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/Badge';
import { Notice } from '@/components/ui/Notice';
import type { Finding } from '@/lib/analysis/report/findings';

type Props = Pick<Finding, 'severity' | 'accepted'>;

export function SeverityBadge({ severity, accepted }: Props): ReactNode {
  const tone = accepted ? 'accepted' : severity;
  return (
    <Badge tone={tone}>
      <span className="capitalize">{tone}</span>
    </Badge>
  );
}

/** The first column of a list of findings. */
export function SeverityColumn({
  isResolved,
  ...finding
}: Props & { isResolved?: boolean }): ReactNode {
  return (
    <span className="w-18 shrink-0">
      {isResolved ? <span className="text-good">Resolved</span> : <SeverityBadge {...finding} />}
    </span>
  );
}

export function AcceptanceNotice({ accepted }: Pick<Finding, 'accepted'>): ReactNode {
  if (!accepted) return null;
  const title = accepted.expires ? `Accepted until ${accepted.expires}:` : 'Accepted:';
  return (
    <Notice tone="accepted" title={title}>
      {accepted.reason}
    </Notice>
  );
}
