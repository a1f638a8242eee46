import type { ReactNode } from 'react';
import { describeMark, Mark, shapeOf, STATE_LABELS, WRITES } from '@/components/matrix/Mark';
import { AppLink, NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { UNCOUNTED } from '@/components/webhooks/CountingNote';
import { Bars } from '@/components/webhooks/Figure';
import { groupBy, own, unique } from '@/lib/base/collections';
import { links } from '@/lib/model/links/links';
import type { ResourcePageView } from '@/lib/present/views/resource';
import type { GuardGroup, GuardRow, VersionColumn } from '@/lib/present/views/version-table';
import { describeSeconds } from '@/lib/questions/traffic/measures';

const GROUP_TITLES = { mutating: 'Mutating, in this order', validating: 'Validating, in parallel' };

function State({ served, storage, deprecated, mayHoldObjects }: VersionColumn): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {storage && <Badge tone="info">Storage version</Badge>}
      {!served && <Badge tone="info">Not served</Badge>}
      {served && deprecated && <Badge tone="warning">Deprecated</Badge>}
      {served && !deprecated && !storage && <Badge tone="info">Served</Badge>}
      {mayHoldObjects && <Badge tone="warning">May hold stored objects</Badge>}
    </span>
  );
}

function Use({
  column: { served, use },
  unknown,
}: {
  column: VersionColumn;
  unknown: string;
}): ReactNode {
  if (!use?.text) return served && <span className="text-muted">{use ? 'None' : unknown}</span>;
  return (
    <span className="flex flex-wrap items-center gap-x-1.5">
      {use.plot.length > 1 && <Bars measure="calls" plot={use.plot} className="h-3 w-20" />}
      {use.text}
    </span>
  );
}

function Marks({ marks = {} }: { marks?: GuardRow['marks'][string] }): ReactNode {
  const slots = marks.CONNECT ? (['CONNECT'] as const) : WRITES;
  const label = slots
    .map((each) => `${each.toLowerCase()} ${describeMark(marks[each] ?? { state: 'none' })}`)
    .join(', ');
  return (
    <span role="img" aria-label={label} title={label} className="flex h-5 items-center gap-1">
      {slots.map((operation) => (
        <Mark key={operation} {...(marks[operation] ?? { state: 'none' })} />
      ))}
    </span>
  );
}

function Guards({
  group,
  columns,
}: {
  group: GuardGroup;
  columns: readonly VersionColumn[];
}): ReactNode {
  const { subresource, type, rows } = group;
  return (
    <tbody>
      <tr className="bg-raised">
        <th
          scope="rowgroup"
          colSpan={columns.length + 3}
          className="py-1! text-sm font-normal text-muted"
        >
          {subresource && <span className="name text-ink">/{subresource} </span>}
          {GROUP_TITLES[type]}
        </th>
      </tr>
      {rows.map(({ key, name, href, note, marks, meanSeconds }) => (
        <tr key={key}>
          <td>
            <NameLink href={href} name={name} />
          </td>
          <td className="text-muted">{note}</td>
          {columns.map((column) => (
            <td key={column.name}>{column.served && <Marks marks={own(marks, column.name)} />}</td>
          ))}
          <td className="text-right whitespace-nowrap text-muted tabular-nums">
            {meanSeconds !== undefined && describeSeconds(meanSeconds)}
          </td>
        </tr>
      ))}
    </tbody>
  );
}

/** Explains the marks that are in the table, or why there is none. */
function Key({ view: { table, targets } }: { view: ResourcePageView }): ReactNode {
  const marks = table.groups.flatMap(({ rows }) => rows.flatMap((row) => Object.values(row.marks)));
  const byShape = groupBy(
    marks.flatMap((each) => Object.values(each)),
    shapeOf,
  );
  return (
    <p className="flex flex-wrap gap-x-3.5 border-t border-line px-3 py-1.5 text-sm text-muted empty:hidden">
      {byShape.size === 0 && targets[0]?.whenEmpty}
      {[...byShape].map(([shape, alike]) => (
        <span key={shape} className="flex items-center gap-1.5">
          <Mark {...alike[0]} />{' '}
          {unique(alike.map(({ state }) => STATE_LABELS[state])).join(' or ')}
        </span>
      ))}
    </p>
  );
}

export function VersionTable({
  view,
  namespace,
}: {
  view: ResourcePageView;
  namespace?: string;
}): ReactNode {
  const { columns, requests, groups } = view.table;
  const isTimed = groups.some(({ rows }) =>
    rows.some(({ meanSeconds }) => meanSeconds !== undefined),
  );
  const facts = (label: string, draw: (column: VersionColumn) => ReactNode): ReactNode => (
    <tr>
      <td colSpan={2}>{label}</td>
      {columns.map((column) => (
        <td key={column.name}>{draw(column)}</td>
      ))}
      <td />
    </tr>
  );
  return (
    <div className="card overflow-x-auto" tabIndex={0} role="group" aria-label="Guards by version">
      <table className="listing" aria-label="Guards by version">
        <thead>
          <tr>
            <th scope="col" colSpan={2}>
              Marks: create, update, delete
            </th>
            {columns.map(({ name, served }) => (
              <th key={name} scope="col" className="name">
                {served ? (
                  <AppLink
                    href={links.resource(view.name, name, namespace)}
                    className="link font-bold"
                  >
                    {name}
                  </AppLink>
                ) : (
                  name
                )}
              </th>
            ))}
            <th scope="col" className="text-right! whitespace-nowrap">
              <span className={isTimed ? '' : 'sr-only'}>Mean time</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {facts('State', (column) => (
            <State {...column} />
          ))}
          {requests &&
            facts(requests.period ? `Requests, ${requests.period}` : 'Requests', (column) => (
              <Use column={column} unknown={UNCOUNTED[requests.state]} />
            ))}
        </tbody>
        {groups.map((group) => (
          <Guards key={`${group.subresource} ${group.type}`} group={group} columns={columns} />
        ))}
      </table>
      <Key view={view} />
    </div>
  );
}
