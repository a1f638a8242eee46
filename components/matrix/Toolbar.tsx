import type { ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { TypeSelect, UrlInput, UrlSelect } from '@/components/ui/Filters';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { MatrixView } from '@/lib/present/views/matrix';

export function Toolbar({ groups, namespaces, resourceCount, blocks }: MatrixView): ReactNode {
  const { all, flag, namespace } = useUrlQuery();
  const listed = blocks.reduce((sum, { rows }) => sum + rows.length, 0);
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by resource, kind or webhook" />
        <UrlSelect
          name="group"
          label="API group"
          any="Any group"
          options={groups}
          className="w-33"
        />
        <UrlSelect
          name="namespace"
          label="Namespace"
          any="Any namespace"
          options={namespaces}
          className="w-36"
        />
        <TypeSelect />
        <label className="control cursor-pointer">
          <input
            type="checkbox"
            className="accent-link"
            checked={all === 'true'}
            onChange={({ target }) => setUrlQuery({ all: target.checked ? 'true' : undefined })}
          />
          All resources
          <span className="text-muted tabular-nums">
            {listed}/{resourceCount}
          </span>
        </label>
        <ExportMenu page="matrix" />
      </div>
      {flag && (
        <p className="text-muted">
          Only rows flagged <span className="name text-ink">{flag}</span>.{' '}
          <AppLink href={links.findings({ check: flag })}>Read the findings</AppLink> or{' '}
          <button type="button" className="link" onClick={() => setUrlQuery({ flag: undefined })}>
            show every row
          </button>
          .
        </p>
      )}
      {namespace && !namespaces.includes(namespace) && (
        <p className="text-warning">
          No namespace called {namespace} is known here, so selectors on its labels stay
          conditional.
        </p>
      )}
    </>
  );
}
