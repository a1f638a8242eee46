import { useId, type ReactNode } from 'react';
import { FixDetails } from '@/components/findings/FixDetails';
import { Badge } from '@/components/ui/Badge';
import { CopyableCode } from '@/components/ui/Code';
import { Notice } from '@/components/ui/Notice';
import type { Tone } from '@/components/ui/tones';
import type { Step } from '@/lib/analysis/fixes/way-out';
import { useAtParameter } from '@/lib/client/url-state';
import { useChoices } from './choices';

const COSTS: Record<Step['action'], readonly [Tone, string]> = {
  cure: ['good', 'Keeps all protection'],
  exclude: ['info', 'Turns the webhook off there'],
  'fail-open': ['warning', 'Lets all requests pass while the webhook fails'],
  delete: ['critical', 'Last resort'],
};

function NamespaceInput({ suggestions }: { suggestions: readonly string[] }): ReactNode {
  const [{ namespace = '' }, choose] = useChoices();
  const list = useId();
  return (
    <>
      <input
        aria-label="Namespace to exclude"
        placeholder="Namespace to exclude"
        value={namespace}
        list={list}
        spellCheck={false}
        autoComplete="off"
        className="control w-56"
        onChange={({ target }) => choose({ namespace: target.value })}
      />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

export function WayOut({ steps, level = 4 }: { steps: readonly Step[]; level?: 3 | 4 }): ReactNode {
  const isNow = !useAtParameter();
  const Heading = `h${level}` as const;
  return (
    <ol className="space-y-2.5">
      {steps.map((step, index) => (
        <li key={step.title} aria-label={step.title} className="card flex gap-3 p-3.5">
          <span
            aria-hidden
            className="grid size-6 shrink-0 place-items-center rounded-full bg-raised font-semibold"
          >
            {index + 1}
          </span>
          <div className="min-w-0 flex-1 space-y-2">
            <Heading className="flex flex-wrap items-center gap-2 text-[14px] leading-6 font-semibold">
              {step.title} <Badge tone={COSTS[step.action][0]}>{COSTS[step.action][1]}</Badge>
            </Heading>
            {isNow && step.namespaces && <NamespaceInput suggestions={step.namespaces} />}
            {step.warning && <Notice tone="warning">{step.warning}</Notice>}
            <FixDetails fix={step} />
            {isNow && step.diagnose && (
              <CopyableCode label="Diagnostic command">{step.diagnose}</CopyableCode>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
