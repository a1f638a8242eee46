import type { ReactNode } from 'react';
import { Code, ContextHint } from '@/components/ui/Code';
import { CopyButton } from '@/components/ui/CopyButton';
import { Timestamp } from '@/components/ui/Time';
import { useCopiedCommands, type CopiedCommand } from '@/lib/client/copied-commands';

function Entry({ summary, copiedAt, run, undo }: CopiedCommand): ReactNode {
  return (
    <li className="space-y-1.5 py-3">
      <p className="flex flex-wrap justify-between gap-x-3">
        <strong className="font-medium">{summary}</strong>
        <span className="text-muted">
          Copied <Timestamp time={copiedAt} />
        </span>
      </p>
      <p className="text-muted">To undo it:</p>
      <Code label="Undo">{undo}</Code>
      <div className="flex flex-wrap items-start gap-1.5">
        <CopyButton label="Copy undo" text={undo} />
        <details className="space-y-1.5 open:basis-full">
          <summary className="px-1 py-1.5 text-muted">Show what you copied</summary>
          <Code label="Copied command">{run}</Code>
        </details>
      </div>
      <ContextHint command={undo} />
    </li>
  );
}

export function CopiedCommands(): ReactNode {
  const { commands, clear } = useCopiedCommands();
  if (commands.length === 0) return null;
  return (
    <aside aria-label="Commands you copied" className="border-t border-line bg-surface">
      <details>
        <summary className="px-5 py-2 font-medium -outline-offset-2">
          Commands you copied ({commands.length}){' '}
          <span className="font-normal text-muted">and how to undo them</span>
        </summary>
        <div className="max-h-[50dvh] overflow-auto px-5 pb-3">
          <p className="text-muted">
            Newest first. Hookscope does not know which of them you ran. Undo those that you ran in
            this order. They are kept in this browser until you clear them or sign out.
          </p>
          <ol className="divide-y divide-line">
            {commands.map((command) => (
              <Entry key={command.run + command.undo} {...command} />
            ))}
          </ol>
          <button
            type="button"
            className="control"
            onClick={() => confirm('Forget these commands and how to undo them?') && clear()}
          >
            Clear the list
          </button>
        </div>
      </details>
    </aside>
  );
}
