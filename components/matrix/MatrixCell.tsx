import type { ReactNode } from 'react';
import type { MatrixCell as CellData } from '@/lib/present/views/matrix-rows';
import { describeMark, Mark, WRITES } from './Mark';

interface Props {
  /** The value of the `cell` parameter that opens it. */
  id: string;
  name: string;
  cell: CellData;
  isSelected: boolean;
  onOpen?: (id: string) => void;
}

function describeCell(name: string, { lanes, storage, conversionDown }: CellData): string {
  const parts = Object.entries(lanes).map(
    ([type, marks]) =>
      `${type}: ${Object.entries(marks)
        .map(([operation, mark]) => `${operation.toLowerCase()} ${describeMark(mark)}`)
        .join(', ')}`,
  );
  return [name, storage && 'stored', conversionDown && 'conversion down', ...parts]
    .filter(Boolean)
    .join('; ');
}

function Lanes({ lanes, storage, conversionDown }: CellData): ReactNode {
  return (
    <>
      {Object.entries(lanes).map(([type, marks]) => (
        <span key={type} className="flex w-15.5 shrink-0 items-center gap-1">
          {marks.CONNECT ? (
            <>
              <Mark {...marks.CONNECT} />
              <span className="text-[10px] text-muted">connect</span>
            </>
          ) : (
            WRITES.map((operation) =>
              marks[operation] ? (
                <Mark key={operation} {...marks[operation]} />
              ) : (
                <span key={operation} className="w-3.5" />
              ),
            )
          )}
        </span>
      ))}
      {conversionDown ? (
        <span className="-ml-1.5 text-sm font-bold text-critical">⇄</span>
      ) : (
        storage && <span className="-ml-1.5 text-xs text-muted">★</span>
      )}
    </>
  );
}

/** A link may name a cell that is far down the page. */
function reveal(button: HTMLElement | null): void {
  button?.scrollIntoView({ block: 'nearest' });
}

export function MatrixCell({ id, name, cell, isSelected, onOpen }: Props): ReactNode {
  const frame = 'flex h-6 w-full items-center rounded-md px-1.5';
  const label = describeCell(name, cell);
  if (!onOpen) {
    return (
      <span role="img" aria-label={label} className={frame}>
        <Lanes {...cell} />
      </span>
    );
  }
  return (
    <button
      type="button"
      ref={isSelected ? reveal : undefined}
      data-cell={id}
      aria-label={label}
      aria-expanded={isSelected}
      onClick={() => onOpen(id)}
      className={`${frame} scroll-mt-16 -outline-offset-2 hover:bg-raised aria-expanded:bg-selected aria-expanded:ring-2 aria-expanded:ring-link aria-expanded:ring-inset`}
    >
      <Lanes {...cell} />
    </button>
  );
}
