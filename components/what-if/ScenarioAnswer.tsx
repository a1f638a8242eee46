import type { ReactNode } from 'react';
import { EffectList } from '@/components/compare/EffectList';
import { FindingList } from '@/components/findings/FindingList';
import { NotEvaluatedList } from '@/components/findings/NotEvaluatedList';
import { Removal } from '@/components/resources/Removal';
import { Notice } from '@/components/ui/Notice';
import { CardSection, Section } from '@/components/ui/Page';
import type { Tone } from '@/components/ui/tones';
import type { WhatIfAnswer } from '@/lib/present/views/what-if';

const TONES: Record<WhatIfAnswer['state'], Tone> = {
  refused: 'critical',
  unchecked: 'warning',
  unknown: 'info',
  unaffected: 'good',
};

/** The list is cut, worst first, so that the next section stays in view. */
const SHOWN = 5;

function Sentences({ label, items }: { label: string; items: readonly string[] }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y divide-line">
      {items.map((item, index) => (
        <li key={index} className="px-3 py-2 wrap-anywhere">
          {item}
        </li>
      ))}
    </ul>
  );
}

export function ScenarioAnswer({
  state,
  message,
  version,
  sections,
  effects,
  findings,
  notEvaluated,
}: WhatIfAnswer): ReactNode {
  return (
    <>
      <section aria-label="Answer" className="text-[15px] font-medium">
        <Notice tone={TONES[state]}>{message}</Notice>
      </section>
      {version && <Removal removal={version} />}
      {sections.map(({ title, items }) => (
        <Section key={title} title={title}>
          <div className="card">
            <Sentences label={title} items={items.slice(0, SHOWN)} />
            {items.length > SHOWN && (
              <details className="border-t border-line">
                <summary className="px-3 py-2 text-muted">{items.length - SHOWN} more</summary>
                <Sentences label={`${title}, continued`} items={items.slice(SHOWN)} />
              </details>
            )}
          </div>
        </Section>
      ))}
      {effects.length > 0 && (
        <CardSection title="Coverage">
          <EffectList effects={effects} />
        </CardSection>
      )}
      <FindingList title="Findings that would appear or get worse" findings={findings.new} />
      <FindingList title="Findings that would go" findings={findings.resolved} areResolved />
      <NotEvaluatedList items={notEvaluated} />
    </>
  );
}
