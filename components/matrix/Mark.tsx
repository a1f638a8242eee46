import type { ReactNode } from 'react';
import type { LaneState } from '@/lib/analysis/outcome/lanes';
import { sentences } from '@/lib/base/words';
import type { Mark as MarkData, Shape } from '@/lib/present/views/matrix-rows';

/** The operations that have a mark each, from left to right. */
export const WRITES = ['CREATE', 'UPDATE', 'DELETE'] as const;

export const STATE_LABELS: Record<LaneState, string> = {
  direct: 'Direct',
  equivalent: 'Via equivalent',
  conditional: 'Conditional',
  policy: 'Policy',
  'not-enforced': 'Not enforced',
  bypassed: 'Bypassed',
  unknown: 'Unknown',
  'failing-open': 'Passing unchecked',
  'refusing-some': 'Refusing some',
  refusing: 'Refusing',
  none: 'None',
};

export function describeMark(mark: MarkData): string {
  const { state, weak, withPolicy, withFailingOpen, unreached, change } = mark;
  return sentences(
    STATE_LABELS[state].toLowerCase(),
    weak && '(weak)',
    withPolicy && 'and policy',
    withFailingOpen && 'and a failing catch-all',
    unreached && '(not reached)',
    change && `(${change})`,
  );
}

const SHAPES: Record<LaneState, Shape> = {
  direct: 'direct',
  equivalent: 'equivalent',
  conditional: 'conditional',
  policy: 'direct',
  'not-enforced': 'none',
  bypassed: 'bypassed',
  unknown: 'unknown',
  'failing-open': 'failing',
  'refusing-some': 'failing',
  refusing: 'failing',
  none: 'none',
};

export function shapeOf({ shape, state }: MarkData): Shape {
  return shape ?? SHAPES[state];
}

/** Only a picture: whatever holds it says the same in words. `marks.css` draws it. */
export function Mark(mark: MarkData): ReactNode {
  return <span className="mark" data-shape={shapeOf(mark)} data-change={mark.change} />;
}
