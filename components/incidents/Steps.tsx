import type { ReactNode } from 'react';
import { FixDetails } from '@/components/findings/FixDetails';
import { NamespaceInput } from '@/components/triage/NamespaceInput';
import { Badge } from '@/components/ui/Badge';
import { CopyableCode } from '@/components/ui/Code';
import { Notice } from '@/components/ui/Notice';
import type { Step } from '@/lib/analysis/fixes/steps';
import { useAtParameter } from '@/lib/client/url-state';

/** The cure and the safest mitigation. */
const OPEN_STEPS = 2;

function Cost({ action, cost }: Step): ReactNode {
  if (action === 'cure') return <Badge tone="info">Keeps all protection</Badge>;
  return cost && <Badge tone={action === 'delete' ? 'critical' : 'warning'}>{cost}</Badge>;
}

/** A step that asks for a namespace stays open, so that a link with `namespace` shows its command. */
function isOpen({ action, namespaces }: Step, index: number): boolean {
  return index < OPEN_STEPS || action === 'undo' || namespaces !== undefined;
}

export function Steps({ steps, level = 4 }: { steps: readonly Step[]; level?: 3 | 4 }): ReactNode {
  const isNow = !useAtParameter();
  const Heading = `h${level}` as const;
  return (
    <ol className="card divide-y divide-line">
      {steps.map((step, index) => (
        <li key={`${index} ${step.action}`} aria-label={step.title}>
          <details open={isOpen(step, index)}>
            <summary className="px-3.5 py-2.5 -outline-offset-2">
              <Heading className="mr-2 inline text-[14px] leading-6 font-semibold wrap-anywhere">
                <span aria-hidden className="mr-2">
                  {index + 1}
                </span>
                {step.title}
              </Heading>
              <Cost {...step} />
            </summary>
            <div className="space-y-2 px-3.5 pb-3">
              {isNow && step.namespaces && <NamespaceInput suggestions={step.namespaces} />}
              {step.warning && <Notice tone="warning">{step.warning}</Notice>}
              <FixDetails fix={step} />
              {isNow && step.diagnose && (
                <CopyableCode label="Diagnostic command">{step.diagnose}</CopyableCode>
              )}
            </div>
          </details>
        </li>
      ))}
    </ol>
  );
}
