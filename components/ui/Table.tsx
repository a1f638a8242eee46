import type { ReactNode } from 'react';
import { Section } from './Page';

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** Each column's heading, and how to draw its cell. */
  columns: Readonly<Record<string, (row: Row) => ReactNode>>;
}

/** A table that scrolls sideways, by keyboard too. */
export function TableFrame({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="card relative overflow-x-auto" tabIndex={0} role="group" aria-label={label}>
      <table className="listing" aria-label={label}>
        {children}
      </table>
    </div>
  );
}

export function Table<Row>({ label, rows, columns }: Props<Row>): ReactNode {
  return (
    <TableFrame label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {Object.entries(columns).map(([heading, draw]) => (
              <td key={heading}>{draw(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
}

/** A section that is one table. With no rows, it draws nothing. */
export function TableSection<Row>(table: Props<Row>): ReactNode {
  if (table.rows.length === 0) return null;
  return (
    <Section title={table.label}>
      <Table {...table} />
    </Section>
  );
}
