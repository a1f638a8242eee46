import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { AppLink } from '@/components/ui/AppLink';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { TypeSelect, UrlInput, UrlSelect } from '@/components/ui/Filters';
import { NamespaceSelect, UnknownNamespace } from '@/components/ui/NamespaceFilter';
import { count } from '@/lib/base/words';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { MatrixView } from '@/lib/present/views/matrix';

/** More than this would push the rows off the screen, so they start folded. */
const FEW_FINDINGS = 3;

export function Toolbar({
  groups,
  namespaces,
  resourceCount,
  blocks,
  rowless,
}: MatrixView): ReactNode {
  const { all, flag } = useUrlQuery();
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
        <NamespaceSelect namespaces={namespaces} />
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
      <UnknownNamespace namespaces={namespaces} />
      {rowless.length > 0 && (
        <details open={listed === 0 || rowless.length <= FEW_FINDINGS} className="space-y-2">
          <summary className="py-1">
            {count(rowless.length, 'finding has', 'findings have')} no row in the matrix
          </summary>
          <FindingList title="Not tied to any one served resource" findings={rowless} />
        </details>
      )}
    </>
  );
}
