import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/Notice';
import type { OutcomeSummary } from '@/lib/analysis/outcome/describe';

/** Says so when requests are refused or pass unchecked. */
export function OutcomeNotice({ result, message }: OutcomeSummary): ReactNode {
  return message && <Notice tone={result === 'refused' ? 'critical' : 'warning'}>{message}</Notice>;
}
