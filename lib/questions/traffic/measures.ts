// The figures that traffic is shown and sorted by.
import type { Latency } from '@/lib/model/snapshot/call-counts';
import type { CallCounts } from '@/lib/model/snapshot/traffic';
import type { CallStatus } from './status';

export interface Figures extends Omit<CallCounts, 'within'> {
  /** Nineteen calls in twenty were no slower. Unset if none was timed. */
  readonly p95?: Latency;
}

export const MEASURES = ['calls', 'failures', 'denials', 'fail-opens', 'latency'] as const;
export type Measure = (typeof MEASURES)[number];

const COUNTS = {
  calls: 'calls',
  failures: 'failed',
  denials: 'denied',
  'fail-opens': 'failedOpen',
} as const;

export function valueOf(figures: Figures, measure: Measure): number {
  if (measure !== 'latency') return figures[COUNTS[measure]];
  const { p95 } = figures;
  return p95 ? (p95.atMost ?? 2 * p95.over) : 0;
}

function describeSeconds(seconds: number): string {
  return seconds < 1 ? `${seconds * 1000} ms` : `${seconds} s`;
}

export function describeFigure(figures: Figures, measure: Measure): string {
  if (measure !== 'latency') return valueOf(figures, measure).toLocaleString('en');
  const { p95 } = figures;
  if (!p95) return '';
  return p95.atMost ? `≤ ${describeSeconds(p95.atMost)}` : `> ${describeSeconds(p95.over)}`;
}

interface Sortable {
  readonly status: CallStatus;
  readonly figures: Figures | null;
}

/** Calls that were seen to fail outrank those that must fail with them. */
function urgencyOf({ state, implied }: CallStatus): number {
  if (state !== 'failing') return 0;
  return implied ? 1 : 2;
}

/** The highest first. With no measure, those whose calls fail come first. Ties keep their order. */
export function sortedBy<Row extends Sortable>(rows: readonly Row[], measure?: Measure): Row[] {
  const rank = ({ status, figures }: Row): number => {
    if (!measure) return urgencyOf(status);
    return figures ? valueOf(figures, measure) : -1;
  };
  return rows.toSorted((a, b) => rank(b) - rank(a));
}
