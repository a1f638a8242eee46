import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/Badge';
import type { Finding } from '@/lib/analysis/report/findings';

export function SeverityBadge({
  severity,
  accepted,
}: Pick<Finding, 'severity' | 'accepted'>): ReactNode {
  const tone = accepted ? 'accepted' : severity;
  return (
    <Badge tone={tone}>
      <span className="capitalize">{tone}</span>
    </Badge>
  );
}
