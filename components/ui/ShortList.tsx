import type { ReactNode } from 'react';

const SHOWN = 8;

interface Props {
  items: readonly ReactNode[];
  /** One to a line. */
  isStacked?: boolean;
}

/** The first few, and the rest behind a fold. */
export function ShortList({ items, isStacked }: Props): ReactNode {
  const list = (some: readonly ReactNode[]): ReactNode => (
    <ul className={isStacked ? 'space-y-1' : 'flex flex-wrap gap-x-4 leading-6'}>
      {some.map((item, index) => (
        <li key={index}>{item}</li>
      ))}
    </ul>
  );
  return (
    <>
      {list(items.slice(0, SHOWN))}
      {items.length > SHOWN && (
        <details>
          <summary className="leading-6 text-muted">{items.length - SHOWN} more</summary>
          {list(items.slice(SHOWN))}
        </details>
      )}
    </>
  );
}
