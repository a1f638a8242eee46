import { startTransition, useEffect, useState, type ReactNode } from 'react';
import { sumOf } from '@/lib/base/collections';
import { useSteadyOrder } from '@/lib/client/steady-order';
import { useScope } from '@/lib/client/url-state';
import { WEBHOOK_TYPES, type WebhookType } from '@/lib/model/snapshot/snapshot';
import type { MatrixBlock as BlockData } from '@/lib/present/views/matrix-rows';
import { moveBetweenCells } from './arrow-keys';
import { MatrixBlock } from './MatrixBlock';
import type { MatrixActions } from './MatrixRow';

interface Props {
  blocks: readonly BlockData[];
  types?: readonly WebhookType[];
  /** Changes when the filters do, which starts order and drawing afresh. */
  filterKey: string;
  selected?: string;
  actions?: MatrixActions;
}

const LANE_NAMES = { mutating: 'Mutate', validating: 'Validate' };
/** Below this the table scrolls, so that the last two columns, which share what is left, stay readable. */
const NAMES_AND_FLAGS_REM = 34;
const ROWS_PER_STEP = 30;

/** Draws a screenful at once and the rest in steps, so that no single task holds up typing. */
function useGrowingLimit(total: number, filterKey: string): number {
  const [drawn, setDrawn] = useState({ filterKey, rows: ROWS_PER_STEP });
  const rows = drawn.filterKey === filterKey ? drawn.rows : ROWS_PER_STEP;
  useEffect(() => {
    if (rows >= total && drawn.filterKey === filterKey) return undefined;
    const timer = setTimeout(
      () => startTransition(() => setDrawn({ filterKey, rows: rows + ROWS_PER_STEP })),
      30,
    );
    return () => clearTimeout(timer);
  }, [rows, total, filterKey, drawn.filterKey]);
  return rows;
}

export function Matrix({
  blocks: given,
  types = WEBHOOK_TYPES,
  filterKey,
  selected,
  actions,
}: Props): ReactNode {
  const scope = useScope();
  const blocks = useSteadyOrder(given, ({ group }) => group, filterKey);
  const rowsBefore = (index: number): number =>
    sumOf(blocks.slice(0, index), ({ rows }) => rows.length);
  const limit = useGrowingLimit(rowsBefore(blocks.length), filterKey);
  const columns = Array.from({
    length: Math.max(...blocks.map(({ versions }) => versions.length)),
  });
  const [versionRem, versionWidth] = types.length > 1 ? [9.25, 'w-37'] : [6, 'w-24'];
  // The Content Security Policy blocks a style attribute, but not a style that a script sets.
  const setMinWidth = (table: HTMLTableElement | null): void =>
    table?.style.setProperty(
      'min-width',
      `${NAMES_AND_FLAGS_REM + versionRem * columns.length}rem`,
    );

  return (
    <table
      aria-label="Coverage"
      className="card w-full table-fixed border-separate border-spacing-0 overflow-clip"
      ref={setMinWidth}
      onKeyDown={moveBetweenCells}
    >
      <thead className="text-left text-sm text-muted">
        <tr className="*:sticky *:top-0 *:z-2 *:h-6.5 *:bg-raised *:font-medium">
          <th scope="col" className="left-0 z-3! w-44 pl-6 lg:w-60">
            Resource
          </th>
          {columns.map((_, index) => (
            <th key={index} scope="col" className={`px-1.5 ${versionWidth}`}>
              {types.map((type) => (
                <span key={type} className="inline-block w-15.5">
                  {LANE_NAMES[type]}
                </span>
              ))}
            </th>
          ))}
          <th scope="col" className="px-2">
            Guarded by
          </th>
          <th scope="col" className="px-2">
            Flags
          </th>
        </tr>
      </thead>
      {blocks.map((block, index) => {
        const rows = Math.min(block.rows.length, limit - rowsBefore(index));
        return (
          rows > 0 && (
            <MatrixBlock
              key={block.group}
              block={block}
              columns={columns.length}
              limit={rows}
              orderKey={filterKey}
              scope={scope}
              selected={selected}
              actions={actions}
            />
          )
        );
      })}
    </table>
  );
}
