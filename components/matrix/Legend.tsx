import type { ReactNode } from 'react';
import type { LaneState } from '@/lib/analysis/outcome/lanes';
import type { Mark as MarkData, MatrixBlock } from '@/lib/present/views/matrix-rows';
import { Mark, STATE_LABELS } from './Mark';

function marksIn(blocks: readonly MatrixBlock[]): MarkData[] {
  return blocks
    .flatMap(({ rows }) => rows.flatMap((row) => [row, ...(row.subresources ?? [])]))
    .flatMap(({ cells }) => Object.values(cells))
    .flatMap(({ lanes }) => Object.values(lanes).flatMap((lane) => Object.values(lane)));
}

function notesOn(blocks: readonly MatrixBlock[]): string[] {
  const rows = blocks.flatMap((block) => block.rows);
  const cells = rows.flatMap((row) => Object.values(row.cells));
  return [
    cells.some(({ storage }) => storage) && '★ stored',
    cells.some(({ conversionDown }) => conversionDown) && '⇄ conversion down',
    rows.some(({ guardedSubresources }) => guardedSubresources > 0) && '+n guarded subresources',
    'C U D: create, update, delete',
  ].filter((note) => note !== false);
}

const lacksPolicies = ({ state, weak }: MarkData): boolean => state === 'unknown' && weak === true;

/** Explains the marks that are on the page, and no others. */
export function Legend({ blocks }: { blocks: readonly MatrixBlock[] }): ReactNode {
  const marks = marksIn(blocks);
  const states = Object.keys(STATE_LABELS) as LaneState[];
  const entries: [label: string, sample: MarkData, isShown: (mark: MarkData) => unknown][] = [
    ...states.map((state): (typeof entries)[number] => [
      state === 'not-enforced' ? 'Not enforced: only audits or warns' : STATE_LABELS[state],
      { state },
      (mark) =>
        (mark.state === state && !lacksPolicies(mark)) || (state === 'policy' && mark.withPolicy),
    ]),
    [
      'Catch-all or fail-open only',
      { state: 'direct', weak: true },
      (mark) => mark.weak && !lacksPolicies(mark),
    ],
    ['No webhook; policies not read', { state: 'unknown', weak: true }, lacksPolicies],
    [
      'A catch-all fails open',
      { state: 'direct', withFailingOpen: true },
      (mark) => mark.withFailingOpen,
    ],
    ['Not reached', { state: 'direct', unreached: true }, ({ unreached }) => unreached],
    ['Gained', { state: 'direct', change: 'gained' }, ({ change }) => change === 'gained'],
    ['Lost', { state: 'none', change: 'lost' }, ({ change }) => change === 'lost'],
  ];
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap items-center gap-x-3.5 gap-y-1 text-sm text-muted"
    >
      {entries
        .filter(([, , isShown]) => marks.some(isShown))
        .map(([label, sample]) => (
          <li key={label} className="flex items-center gap-1.5">
            <Mark {...sample} /> {label}
          </li>
        ))}
      <li className="ml-auto">{notesOn(blocks).join(' · ')}</li>
    </ul>
  );
}
