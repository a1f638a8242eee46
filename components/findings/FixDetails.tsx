import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/AppLink';
import { Code, ContextHint, CopyableCode, FoldedCode, Snippet } from '@/components/ui/Code';
import { CopyButton } from '@/components/ui/CopyButton';
import type { Command, Fix } from '@/lib/analysis/fixes/fix';
import { useCopiedCommands } from '@/lib/client/copied-commands';
import { useAtParameter } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { SourceChange } from '@/lib/present/views/source-changes';

interface Props {
  fix: Fix;
  /** The finding that it belongs to, whose effect can be previewed. */
  finding?: string;
  sourceChanges?: readonly SourceChange[];
}

function Remark({ label, children }: { label: string; children?: string }): ReactNode {
  return (
    children && (
      <p className="text-muted">
        <strong className="font-medium text-ink">{label}</strong> {children}
      </p>
    )
  );
}

interface CommandProps {
  command: Pick<Command, 'run' | 'undo' | 'isAnnotated'>;
  summary: string;
  finding?: string;
}

function CommandWithUndo({ command, summary, finding }: CommandProps): ReactNode {
  const { run, undo, isAnnotated } = command;
  const { remember } = useCopiedCommands();
  const onCopy = (): void => {
    if (!isAnnotated) remember({ summary, run, undo });
  };
  return (
    <div className="space-y-1.5">
      <div onCopy={onCopy}>
        <FoldedCode label="Command">{run}</FoldedCode>
      </div>
      <div className="flex flex-wrap items-start gap-1.5">
        <CopyButton label="Copy" text={run} onCopy={onCopy} />
        <CopyButton label="Copy undo" text={undo} />
        {finding && <ButtonLink href={links.diff(finding)}>Preview effect</ButtonLink>}
        <details className="space-y-1.5 open:basis-full">
          <summary className="px-1 py-1.5 text-muted">Show undo</summary>
          <Code label="Undo">{undo}</Code>
        </details>
      </div>
    </div>
  );
}

export function FixDetails({ fix, finding, sourceChanges = [] }: Props): ReactNode {
  const { summary, commands = [], withheld, risk, revertedBy, pause, snippet } = fix;
  // A command was made for the objects as they were, and could do harm to them as they are.
  if (useAtParameter()) return <p>{summary}</p>;
  return (
    <div className="space-y-2 wrap-anywhere">
      <p>{summary}</p>
      <Remark label="Risk:">{risk}</Remark>
      {pause && (
        <details aria-label="Pause first" className="space-y-1.5">
          <summary className="py-0.5 text-warning">{pause.summary}</summary>
          <CommandWithUndo command={pause} summary={pause.summary} />
        </details>
      )}
      {commands.map((command) => (
        <CommandWithUndo key={command.run} {...{ command, summary, finding }} />
      ))}
      <ContextHint command={commands[0]?.run} />
      <Remark label="No command is offered.">{withheld}</Remark>
      {revertedBy && <p className="text-muted">{revertedBy}</p>}
      {sourceChanges.map((change) => (
        <Snippet key={change.tool} {...change} />
      ))}
      {snippet && (
        <>
          <p className="text-muted">{snippet.title}:</p>
          <CopyableCode label={snippet.title}>{snippet.text}</CopyableCode>
        </>
      )}
    </div>
  );
}
