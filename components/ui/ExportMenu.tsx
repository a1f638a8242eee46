'use client';

import type { ReactNode } from 'react';
import { useUrlQuery } from '@/lib/client/url-state';
import { withQuery } from '@/lib/model/links/links';

const FINDINGS = { markdown: 'Markdown', csv: 'CSV', json: 'JSON', sarif: 'SARIF' };
const COVERAGE = { csv: 'CSV', json: 'JSON' };

/** Downloads what the page lists, under the filters in its URL. */
export function ExportMenu({ page }: { page: 'matrix' | 'findings' }): ReactNode {
  const query = useUrlQuery();
  const itemsFor = (
    document: string,
    name: string,
    formats: Record<string, string>,
  ): [string, string][] =>
    Object.entries(formats).map(([format, label]) => [
      `${name} as ${label}`,
      withQuery('/api/v1/export', { ...query, document, format }),
    ]);
  const items = [
    ...itemsFor(page === 'matrix' ? 'matrix-findings' : 'findings', 'Findings', FINDINGS),
    ...(page === 'matrix' ? itemsFor('coverage', 'Coverage', COVERAGE) : []),
    ['Snapshot of the whole cluster', withQuery('/api/v1/snapshot', { cluster: query.cluster })],
  ];

  return (
    <details
      className="relative"
      onKeyDown={({ key, currentTarget }) =>
        key === 'Escape' && currentTarget.removeAttribute('open')
      }
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || currentTarget.removeAttribute('open')
      }
    >
      <summary className="control">
        Export <span aria-hidden>▾</span>
      </summary>
      <ul className="card absolute right-0 z-30 mt-1 p-1 shadow-lg">
        {items.map(([label, href]) => (
          <li key={label}>
            <a
              href={href}
              download
              tabIndex={0}
              className="block rounded px-2.5 py-1.5 whitespace-nowrap hover:bg-raised"
            >
              {label}
            </a>
          </li>
        ))}
      </ul>
    </details>
  );
}
