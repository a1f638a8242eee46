'use client';

import type { ReactNode } from 'react';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import type { PlottedCalls } from '@/lib/present/views/webhooks';
import type { Counting } from '@/lib/questions/traffic/counting';
import { MEASURES, type Measure } from '@/lib/questions/traffic/measures';
import { UNCOUNTED } from './CountingNote';
import { Bars, Figure, HEADINGS } from './Figure';

export function useSort(): Measure | undefined {
  const { sort } = useUrlQuery();
  return MEASURES.find((measure) => measure === sort);
}

export function TrafficHeadings({ measures }: { measures: readonly Measure[] }): ReactNode {
  const sort = useSort();
  return measures.map((measure) => (
    <th
      key={measure}
      scope="col"
      aria-sort={measure === sort ? 'descending' : undefined}
      className="w-22"
    >
      <button
        type="button"
        className={`-my-1 py-1 hover:underline ${measure === sort ? 'text-ink' : ''}`}
        onClick={() => setUrlQuery({ sort: measure === sort ? '' : measure }, 'push')}
      >
        {HEADINGS[measure]} <span aria-hidden>{measure === sort ? '↓' : '↕'}</span>
      </button>
    </th>
  ));
}

interface CellsProps {
  measures: readonly Measure[];
  calls: PlottedCalls;
  counting: Counting;
}

export function TrafficCells({
  measures,
  calls: { figures, plots },
  counting,
}: CellsProps): ReactNode {
  if (!figures || figures.calls === 0) {
    return (
      <td colSpan={measures.length} className={`text-muted ${figures ? '' : 'italic'}`}>
        {figures ? 'Not called in this time' : UNCOUNTED[counting.state]}
      </td>
    );
  }
  return measures.map((measure) => (
    <td key={measure}>
      <Figure measure={measure} figures={figures} />
      {plots[measure] && <Bars measure={measure} plot={plots[measure]} className="h-4 w-15" />}
    </td>
  ));
}
