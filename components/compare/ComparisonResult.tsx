import type { ReactNode } from 'react';
import { NotEvaluatedList } from '@/components/findings/NotEvaluatedList';
import { Legend } from '@/components/matrix/Legend';
import { Matrix } from '@/components/matrix/Matrix';
import { Removal } from '@/components/resources/Removal';
import { Notice, Notices } from '@/components/ui/Notice';
import { CardSection, Section } from '@/components/ui/Page';
import { ShortList } from '@/components/ui/ShortList';
import { Ago } from '@/components/ui/Time';
import type { ComparisonView } from '@/lib/present/views/comparison';
import { ComparedFindings } from './ComparedFindings';
import { EffectList } from './EffectList';

export function ComparisonResult({
  comparedAt,
  ...view
}: ComparisonView & { comparedAt?: string }): ReactNode {
  const { caption, notes, findings, blocks, notEvaluated, policiesCompared, schemaDoubts } = view;
  const effects = view.effects.filter(({ kind }) => kind !== 'breaking');
  const breaking = view.effects.filter(({ kind }) => kind === 'breaking');
  const noChange =
    view.leftOut.length > 0
      ? 'Unknown: it stays the same only if what the manifests leave out is not deleted.'
      : 'No change.';
  return (
    <>
      <Notice tone="info" title="Comparison.">
        {caption}. Nothing in the cluster is changed.
        {comparedAt && (
          <>
            {' '}
            Compared <Ago time={comparedAt} />, and not updated since.
          </>
        )}
      </Notice>
      <Notices tone="warning" texts={notes} />
      {!policiesCompared && (
        <Notice tone="warning">Admission policies could not be read, and were not compared.</Notice>
      )}
      {!view.namespacesCompared && (
        <Notice tone="info">
          Not all namespaces are known, so others may have gained or lost a guard.
        </Notice>
      )}
      {view.refusedRemovals.map((removal) => (
        <Removal key={`${removal.crd} ${removal.version}`} removal={removal} />
      ))}
      <CardSection title="Coverage">
        {effects.length > 0 ? <EffectList effects={effects} /> : noChange}
      </CardSection>
      {breaking.length + schemaDoubts.length > 0 && (
        <Section title="Breaking schema changes">
          <div className="card space-y-1.5 p-3 wrap-anywhere">
            <ShortList isStacked items={breaking.map(({ text }) => text)} />
            {schemaDoubts.map((doubt) => (
              <p key={doubt} className="text-muted">
                {doubt}
              </p>
            ))}
          </div>
        </Section>
      )}
      {blocks.length > 0 && (
        <Section title="Changed rows, as they are after the change">
          <Legend blocks={blocks} />
          <div role="group" aria-label="Matrix" tabIndex={0} className="overflow-x-auto">
            <Matrix blocks={blocks} filterKey={caption} />
          </div>
        </Section>
      )}
      <ComparedFindings title="New findings" findings={findings.new} />
      <ComparedFindings title="Findings that get worse" findings={findings.worse} />
      <ComparedFindings title="Resolved findings" findings={findings.resolved} areResolved />
      <ComparedFindings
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
