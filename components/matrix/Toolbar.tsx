import type { ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { AppLink } from '@/components/ui/AppLink';
import { ExportMenu } from '@/components/ui/ExportMenu';
import { TypeSelect, UrlInput, UrlSelect } from '@/components/ui/Filters';
import { Menu } from '@/components/ui/Menu';
import { NamespaceSelect, UnknownNamespace } from '@/components/ui/NamespaceFilter';
import { sumOf } from '@/lib/base/collections';
import { count } from '@/lib/base/words';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { MatrixView } from '@/lib/present/views/matrix';
import { FlagFilters } from './FlagFilters';

/** More than this would push the rows off the screen, so they start folded. */
const FEW_FINDINGS = 3;

export function Toolbar(view: MatrixView): ReactNode {
  const { groups, namespaces, applications, resourceCount, blocks, rowless } = view;
  const { all, flag, group, type } = useUrlQuery();
  const listed = sumOf(blocks, ({ rows }) => rows.length);
  const scope = [`${listed} of ${count(resourceCount, 'resource')}`, group, type];
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <UrlInput name="q" label="Filter by resource, kind or webhook" />
        <NamespaceSelect namespaces={namespaces} />
        <UrlSelect
          name="application"
          label="Application"
          any="Any application"
          options={applications}
          className="w-36"
        />
        <FlagFilters {...view} />
        <div className="ml-auto flex flex-wrap gap-2">
          <Menu label={scope.filter(Boolean).join(' · ')}>
            <div className="grid gap-2 p-2">
              <label className="flex cursor-pointer items-center gap-2 py-1 whitespace-nowrap">
                <input
                  type="checkbox"
                  className="accent-link"
                  checked={all === 'true'}
                  onChange={({ target }) =>
                    setUrlQuery({ all: target.checked ? 'true' : undefined })
                  }
                />
                All resources, guarded or not
              </label>
              <UrlSelect name="group" label="API group" any="Any group" options={groups} />
              <TypeSelect />
            </div>
          </Menu>
          <ExportMenu page="matrix" />
        </div>
      </div>
      {flag && (
        <p className="text-muted">
          Only rows flagged <span className="name text-ink">{flag}</span>.{' '}
          <AppLink href={links.findings({ check: flag })}>Read the findings</AppLink> or{' '}
          <button
            type="button"
            className="link"
            onClick={() => setUrlQuery({ flag: undefined }, 'push')}
          >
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
