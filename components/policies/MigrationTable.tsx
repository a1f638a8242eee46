import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/Notice';
import { ShortList } from '@/components/ui/ShortList';
import { Table } from '@/components/ui/Table';
import type { Migration } from '@/lib/questions/migration/migration';

const ASPECTS = {
  enforcement: 'Enforcement',
  resources: 'Resources',
  operations: 'Operations',
  namespaces: 'Namespaces',
  limits: 'Narrowed by',
} as const;

function Only({ items }: { items?: readonly string[] }): ReactNode {
  if (!items) return 'Unknown: the namespaces have not all been read.';
  if (items.length === 0) return <span className="text-muted">Nothing</span>;
  return <ShortList items={items} isStacked />;
}

export function MigrationTable({ migration }: { migration: Migration }): ReactNode {
  const aspects = Object.keys(ASPECTS) as (keyof typeof ASPECTS)[];
  return (
    <>
      {migration.shared === 0 && <Notice tone="warning">No request reaches both.</Notice>}
      <Table
        label="What only one of them has"
        rows={aspects}
        columns={{
          Compared: (aspect) => <span className="whitespace-nowrap">{ASPECTS[aspect]}</span>,
          'Only the webhook': (aspect) => <Only items={migration[aspect]?.webhook} />,
          'Only the policy': (aspect) => <Only items={migration[aspect]?.policy} />,
        }}
      />
      <p className="text-muted">
        This compares which requests reach each. Whether they judge an object alike is not known.
      </p>
    </>
  );
}
