import { memo, useMemo, type ReactNode } from 'react';
import { DottedName } from '@/components/ui/DottedName';
import { useSteadyOrder } from '@/lib/client/steady-order';
import type { PageScope } from '@/lib/model/links/links';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';
import type { MatrixBlock as BlockData } from '@/lib/present/views/matrix-rows';
import { MatrixRow, type MatrixActions } from './MatrixRow';

interface Props {
  block: BlockData;
  types: readonly WebhookType[];
  /** The least number of version columns. */
  columns: number;
  /** How many of its rows to draw so far. */
  limit: number;
  orderKey: string;
  scope: PageScope;
  selected?: string;
  actions?: MatrixActions;
}

const LANE_NAMES = { mutating: 'mutate', validating: 'validate' };
const HEADER = 'sticky top-0 z-2 h-13 bg-raised text-left font-normal';

function LaneHeadings({ types }: Pick<Props, 'types'>): ReactNode {
  return (
    <span className="flex text-xs leading-3.5 text-muted">
      {types.map((type) => (
        <span key={type} className="w-15.5">
          {LANE_NAMES[type]}
          <span aria-hidden className="flex gap-1 text-[10px] *:w-3.5 *:text-center">
            <span>C</span>
            <span>U</span>
            <span>D</span>
          </span>
        </span>
      ))}
    </span>
  );
}

function Block({
  block,
  types,
  columns,
  limit,
  orderKey,
  scope,
  selected,
  actions,
}: Props): ReactNode {
  const rows = useSteadyOrder(block.rows, ({ name }) => name, orderKey);
  const versions = useMemo(
    () =>
      Array.from(
        { length: Math.max(columns, block.versions.length) },
        (_, index) => block.versions[index] ?? '',
      ),
    [block.versions, columns],
  );
  return (
    <table
      aria-label={block.group}
      className="card w-full table-fixed border-separate border-spacing-0 overflow-clip"
    >
      <colgroup>
        <col className="w-44 lg:w-64" />
        {versions.map((version, index) => (
          <col
            key={index}
            className={`${types.length > 1 ? 'w-37' : 'w-24'} ${version ? '' : 'max-lg:w-0'}`}
          />
        ))}
        <col className="w-52 lg:w-auto" />
      </colgroup>
      <thead>
        <tr>
          <th scope="col" className={`${HEADER} name left-0 z-3 px-2.5 leading-4 font-bold!`}>
            <DottedName name={block.group} />
          </th>
          {versions.map((version, index) =>
            version ? (
              <th key={index} scope="col" className={`${HEADER} px-1.5`}>
                <span className="block font-mono text-sm leading-4">{version}</span>
                <LaneHeadings types={types} />
              </th>
            ) : (
              <td key={index} className={HEADER} />
            ),
          )}
          <th scope="col" className={HEADER}>
            <span className="sr-only">Flags</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, limit).map((row) => (
          <MatrixRow
            key={row.name}
            row={row}
            versions={versions}
            scope={scope}
            actions={actions}
            selected={selected?.startsWith(`${row.name}/`) ? selected : undefined}
          />
        ))}
      </tbody>
    </table>
  );
}

export const MatrixBlock = memo(Block);
