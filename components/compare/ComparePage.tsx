'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { UrlInput } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Placeholder } from '@/components/ui/Placeholder';
import { useCompare, useKeptComparison } from '@/lib/client/comparisons';
import { useView } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { Page } from '@/components/ui/Page';
import { ComparisonResult } from './ComparisonResult';
import { FileChooser } from './FileChooser';

function FixPreview({ finding }: { finding: string }): ReactNode {
  return (
    <Loaded query={useView('preview', { finding })}>
      {(view) => <ComparisonResult {...view} />}
    </Loaded>
  );
}

function Kept({ id }: { id: string }): ReactNode {
  const kept = useKeptComparison(id);
  if (kept === undefined) return null;
  if (kept === null) {
    return (
      <Placeholder title="This tab does not have that comparison">
        A comparison stays in the tab that made it, and with its cluster. Choose the files again.
      </Placeholder>
    );
  }
  return (
    <>
      <ComparisonResult {...kept.view} comparedAt={kept.comparedAt} />
      {!kept.survivesReload && (
        <Notice tone="warning">
          The browser could not store this result, so a reload loses it.
        </Notice>
      )}
    </>
  );
}

export function ComparePage(): ReactNode {
  const { cluster, finding, comparison, release } = useUrlQuery();
  const [files, setFiles] = useState<readonly File[]>();
  const { mutate, reset, isPending, error } = useCompare();
  // Back leaves a failed or unfinished upload behind.
  useEffect(reset, [reset, cluster, finding, comparison]);

  function compare(chosen: readonly File[]): void {
    setFiles(chosen);
    mutate(
      { files: chosen, release: release?.trim() },
      { onSuccess: (id) => setUrlQuery({ finding: undefined, comparison: id }, 'push') },
    );
  }

  function content(): ReactNode {
    if (isPending) return <Placeholder role="status" title="Comparing" />;
    if (error) {
      return (
        <Placeholder role="alert" title="The files were not compared">
          <p className="wrap-anywhere whitespace-pre-line">{error.message}</p>
        </Placeholder>
      );
    }
    if (finding) return <FixPreview finding={finding} />;
    if (comparison) return <Kept id={comparison} />;
    return (
      <Placeholder title="Nothing to compare yet">
        Choose YAML or JSON files, such as the output of helm template, or a folder of them. For a
        snapshot of this cluster, use Export on the matrix.
      </Placeholder>
    );
  }

  return (
    <Page
      title="Compare"
      lead="See what manifests would change before you apply them, or what has changed since a snapshot. The files are not stored. The result stays in this tab."
      actions={
        <>
          <FileChooser label="Choose manifests or a snapshot" onChoose={compare} />
          <FileChooser label="Choose a folder" isFolder onChoose={compare} />
        </>
      }
    >
      <div className="flex flex-wrap items-center gap-2">
        <label className="flex flex-wrap items-center gap-2 text-muted">
          The manifests are the whole release
          <UrlInput
            name="release"
            label="The manifests are the whole release"
            placeholder="namespace/name"
            className="w-64 text-ink"
          />
        </label>
        <span className="text-muted">so what they leave out is deleted, CRDs aside.</span>
        {files && (
          <button type="button" className="control" onClick={() => compare(files)}>
            Compare the same files again
          </button>
        )}
      </div>
      {content()}
    </Page>
  );
}
