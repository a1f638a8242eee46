import { backendOfCallee, isPolicy, isWebhook } from '@/lib/analysis/calls/callee';
import type { Source } from '@/lib/analysis/calls/observation';
import { backendChangedAt, guardChangedAt } from '@/lib/analysis/ownership/last-change';

export const fromChanges: Source = (snapshot, callee) => {
  const guard = isWebhook(callee) || isPolicy(callee) ? guardChangedAt(snapshot, callee) : 0;
  const backend = isPolicy(callee) ? 0 : backendChangedAt(snapshot, backendOfCallee(callee));
  return [
    { type: 'change', of: 'guard', at: guard },
    { type: 'change', of: 'backend', at: backend },
  ];
};
