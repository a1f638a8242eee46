import type { ReactNode } from 'react';
import type { LaneState } from '@/lib/analysis/coverage/lanes';
import type { Mark as MarkData } from '@/lib/present/views/matrix-rows';

export const STATE_LABELS: Record<LaneState, string> = {
  direct: 'Direct',
  equivalent: 'Via equivalent',
  conditional: 'Conditional',
  policy: 'Policy',
  bypassed: 'Bypassed',
  unknown: 'Unknown',
  'failing-open': 'Down, unchecked',
  refusing: 'Refusing',
  none: 'None',
};

export function describeMark({ state, weak, withPolicy, change }: MarkData): string {
  return [
    STATE_LABELS[state].toLowerCase(),
    weak && '(weak)',
    withPolicy && 'and policy',
    change && `(${change})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Only a picture: whatever holds it says the same in words. `marks.css` draws it. */
export function Mark({ state, weak, withPolicy, change }: MarkData): ReactNode {
  return (
    <span
      className="mark"
      data-state={state}
      data-weak={weak}
      data-with-policy={withPolicy}
      data-change={change}
    />
  );
}
