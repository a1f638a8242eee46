import type { ReactNode } from 'react';
import { Code, Prose } from '@/components/ui/Code';
import { CopyButton } from '@/components/ui/CopyButton';
import { Notice } from '@/components/ui/Notice';
import { Section } from '@/components/ui/Page';
import { count } from '@/lib/base/words';
import type { RequirementsView } from '@/lib/present/views/requirements';

type Suggestion = NonNullable<RequirementsView['suggestion']>;

const STEPS = [
  'Save the suggestion below as `hookscope.yaml`, or get all that hold with `hookscope requirements --suggest`. Keep what your team promises.',
  'Start Hookscope with `--config hookscope.yaml`. It reloads the file when it changes.',
  'Gate pull requests with `hookscope diff --config hookscope.yaml --proposed manifests/ --fail-on-lost-coverage`.',
];

function Suggested({ suggestion }: { suggestion: Suggestion }): ReactNode {
  if ('problem' in suggestion) {
    return (
      <Notice tone="info" title="No suggestion.">
        {suggestion.problem}
      </Notice>
    );
  }
  const { count: shown, total } = suggestion;
  return (
    <Section
      title={
        total > shown
          ? `The ${shown} that matter most, of ${total} that hold today`
          : `What holds today: ${count(total, 'requirement')}`
      }
    >
      <CopyButton label="Copy hookscope.yaml" text={suggestion.yaml} />
      <Code label="Suggested hookscope.yaml">{suggestion.yaml}</Code>
    </Section>
  );
}

export function GettingStarted({ suggestion }: { suggestion: Suggestion }): ReactNode {
  return (
    <>
      <Section title="No requirements yet">
        <div className="card space-y-2 p-4">
          <p>
            A requirement says which requests must pass a validator. When it stops holding, it
            becomes a finding. Start by pinning what holds today.
          </p>
          <ol className="list-decimal space-y-1.5 pl-5">
            {STEPS.map((step) => (
              <li key={step}>
                <Prose>{step}</Prose>
              </li>
            ))}
          </ol>
        </div>
      </Section>
      <Suggested suggestion={suggestion} />
    </>
  );
}
