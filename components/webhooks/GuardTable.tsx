import type { ReactNode } from 'react';
import { HarmBars } from '@/components/incidents/HarmBars';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { TableFrame } from '@/components/ui/Table';
import { setUrlQuery, toggleInUrl, useUrlQuery } from '@/lib/client/url-state';
import type { ApplicationRow } from '@/lib/present/views/applications';
import type { GuardRow, Status } from '@/lib/present/views/guard-rows';
import type { Counting } from '@/lib/questions/traffic/counting';
import { MEASURES } from '@/lib/questions/traffic/measures';
import { CountingNote, UNCOUNTED } from './CountingNote';
import { Figure, HEADINGS } from './Figure';

const TONES: Record<Status['tone'], { dot: string; text: string }> = {
  critical: { dot: 'bg-critical', text: 'font-semibold text-critical' },
  warning: { dot: 'bg-warning', text: 'text-warning' },
  good: { dot: 'bg-good', text: '' },
  quiet: { dot: 'bg-edge', text: 'text-muted' },
};

function SortHeadings({ isSortable }: { isSortable?: boolean }): ReactNode {
  const { sort } = useUrlQuery();
  return MEASURES.map((measure) => (
    <th
      key={measure}
      scope="col"
      aria-sort={measure === sort ? 'descending' : undefined}
      className="text-right"
    >
      {isSortable ? (
        <button
          type="button"
          className={`-my-1 py-1 hover:underline ${measure === sort ? 'text-ink' : ''}`}
          onClick={() => setUrlQuery({ sort: measure === sort ? '' : measure }, 'push')}
        >
          {HEADINGS[measure]} <span aria-hidden>{measure === sort ? '↓' : '↕'}</span>
        </button>
      ) : (
        HEADINGS[measure]
      )}
    </th>
  ));
}

function Figures({ row, counting }: { row: GuardRow; counting: Counting }): ReactNode {
  const { figures, plot } = row;
  if (!figures?.calls) {
    return (
      <td colSpan={MEASURES.length} className="text-muted italic">
        {!figures && UNCOUNTED[counting.state]}
      </td>
    );
  }
  return MEASURES.map((measure) => (
    <td key={measure} className="text-right whitespace-nowrap">
      {measure === 'calls' && <HarmBars plot={plot} />}{' '}
      <span className="inline-block min-w-12">
        <Figure measure={measure} figures={figures} />
      </span>
    </td>
  ));
}

function Cells({ row, counting }: { row: GuardRow; counting: Counting }): ReactNode {
  const { status, guards, namespaces, whenFailing, pods, findings, severity, href, name } = row;
  return (
    <>
      <td className={`min-w-28 ${TONES[status.tone].text}`}>{status.label}</td>
      <td className="min-w-28 text-sm leading-5">{guards}</td>
      <td className="text-right tabular-nums">{namespaces}</td>
      <td className="whitespace-nowrap">{whenFailing}</td>
      <td
        className={`text-right whitespace-nowrap ${pods?.ready === 0 ? TONES.critical.text : ''}`}
      >
        {pods && `${pods.ready} of ${pods.total}`}
      </td>
      <Figures row={row} counting={counting} />
      <td>
        {severity && (
          <AppLink
            href={href}
            aria-label={`${findings} on ${name}, at worst ${severity}`}
            className="-my-0.5 block py-0.5"
          >
            <Badge tone={severity}>{findings}</Badge>
          </AppLink>
        )}
      </td>
    </>
  );
}

function GuardName({ href, name, kind }: GuardRow): ReactNode {
  return (
    <td className="min-w-44 pl-8!">
      <AppLink href={href} className="link name -my-0.5 inline-block py-0.5">
        {name}
      </AppLink>{' '}
      <span className="text-xs text-muted">{kind}</span>
    </td>
  );
}

function ApplicationName({ id, name, status, members }: ApplicationRow): ReactNode {
  return (
    <td>
      <button
        type="button"
        aria-expanded={members !== undefined}
        title={id}
        onClick={() => toggleInUrl('open', id)}
        className="group -my-1 flex items-center gap-2 py-1 text-left font-semibold whitespace-nowrap hover:underline"
      >
        <span className="size-1.5 shrink-0 rotate-45 border-t-[1.5px] border-r-[1.5px] text-muted group-aria-expanded:rotate-135" />
        <span className={`size-2 shrink-0 rounded-full ${TONES[status.tone].dot}`} />
        {name}
      </button>
    </td>
  );
}

interface Props {
  label: string;
  /** Applications, which unfold and can be sorted, or guards alone. */
  rows: readonly (ApplicationRow | GuardRow)[];
  counting: Counting;
}

export function GuardTable({ label, rows, counting }: Props): ReactNode {
  const hasApplications = rows.some((row) => 'id' in row);
  const unfolded = rows.flatMap<ApplicationRow | GuardRow>((row) =>
    'id' in row ? [row, ...(row.members ?? [])] : row,
  );
  return (
    <div className="space-y-2 [&_td]:px-2 [&_th]:px-2">
      <TableFrame label={label}>
        <thead>
          <tr>
            <th scope="col">{hasApplications ? 'Application' : 'Webhook'}</th>
            <th scope="col">Now</th>
            <th scope="col">Guards</th>
            <th scope="col" className="text-right">
              Namespaces
            </th>
            <th scope="col">When it fails</th>
            <th scope="col" className="text-right">
              Ready pods
            </th>
            <SortHeadings isSortable={hasApplications} />
            <th scope="col">Findings</th>
          </tr>
        </thead>
        <tbody>
          {unfolded.map((row) => (
            <tr key={'id' in row ? row.id : row.href}>
              {'id' in row ? <ApplicationName {...row} /> : <GuardName {...row} />}
              <Cells row={row} counting={counting} />
            </tr>
          ))}
        </tbody>
      </TableFrame>
      <CountingNote {...counting} />
    </div>
  );
}
