import type { ReactNode } from 'react';
import { NameLink } from '@/components/ui/AppLink';
import type { TableCell } from '@/lib/present/exports/audit-log/tables';

export function LogCell({ cell }: { cell: TableCell }): ReactNode {
  return typeof cell === 'string' ? (
    <span className="wrap-anywhere">{cell}</span>
  ) : (
    <NameLink href={cell.href} name={cell.text} />
  );
}
