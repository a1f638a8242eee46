'use client';

import { useState, type ReactNode } from 'react';
import { FindingList } from '@/components/findings/FindingList';
import { NotEvaluatedList } from '@/components/findings/NotEvaluatedList';
import { Legend } from '@/components/matrix/Legend';
import { Matrix } from '@/components/matrix/Matrix';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page, Section } from '@/components/ui/Page';
import { Placeholder } from '@/components/ui/Placeholder';
import { useAnswer, useView } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import type { ComparisonView } from '@/lib/present/views/comparison';
import { EffectList } from './EffectList';

interface Upload {
  readonly file: File;
  readonly chosenAt: number;
}

function Comparison(view: ComparisonView): ReactNode {
  const { caption, effects, findings, blocks, notEvaluated, policiesCompared } = view;
  return (
    <>
      <Notice tone="info" title="Comparison.">
        {caption}. Nothing in the cluster is changed.
      </Notice>
      {!policiesCompared && (
        <Notice tone="warning">Admission policies could not be read, and were not compared.</Notice>
      )}
      <Section title="Coverage">
        <div className="card p-3">
          {effects.length > 0 ? <EffectList effects={effects} /> : 'No change.'}
        </div>
      </Section>
      {blocks.length > 0 && (
        <Section title="Changed rows, as they are after the change">
          <Legend blocks={blocks} />
          <div role="group" aria-label="Matrix" tabIndex={0} className="overflow-x-auto">
            <Matrix blocks={blocks} filterKey={caption} />
          </div>
        </Section>
      )}
      <FindingList title="New findings" findings={findings.new} />
      <FindingList title="Resolved findings" findings={findings.resolved} areResolved />
      <FindingList
        title="Findings that could not be compared, because a check ran on only one side"
        findings={findings.undetermined}
      />
      {Object.values(findings).flat().length === 0 && (
        <p className="text-muted">The findings stay the same.</p>
      )}
      <NotEvaluatedList items={notEvaluated} />
    </>
  );
}

function UploadComparison({ file, chosenAt }: Upload): ReactNode {
  const question = {
    path: '/api/views/upload',
    query: { name: file.name },
    init: { method: 'POST', body: file },
    key: chosenAt,
  };
  return (
    <Loaded query={useAnswer<ComparisonView>(question, { live: false })}>
      {(view) => <Comparison {...view} />}
    </Loaded>
  );
}

function FixPreview({ finding }: { finding: string }): ReactNode {
  return (
    <Loaded query={useView('preview', { finding })}>{(view) => <Comparison {...view} />}</Loaded>
  );
}

export function ComparePage(): ReactNode {
  const { finding } = useUrlQuery();
  const [upload, setUpload] = useState<Upload>();

  function choose(input: HTMLInputElement): void {
    const file = input.files?.[0];
    if (file) setUpload({ file, chosenAt: Date.now() });
    // So that the same file can be chosen again after an edit.
    input.value = '';
    setUrlQuery({ finding: undefined });
  }

  return (
    <Page
      title="Compare"
      lead="See what manifests would change before you apply them, or what has changed since a snapshot. The file is used for this one answer, and is not stored."
      actions={
        <label className="control cursor-pointer outline-offset-1 outline-link hover:bg-raised has-focus-visible:outline-2">
          Choose manifests or a snapshot
          <input type="file" className="sr-only" onChange={({ target }) => choose(target)} />
        </label>
      }
    >
      {finding && <FixPreview finding={finding} />}
      {!finding && upload && <UploadComparison {...upload} />}
      {!finding && !upload && (
        <Placeholder title="Nothing to compare yet">
          Choose one YAML or JSON file, such as the output of helm template. For a snapshot of this
          cluster, use Export on the matrix.
        </Placeholder>
      )}
    </Page>
  );
}
