import type { FormEvent, ReactNode } from 'react';
import { FileChooser } from '@/components/compare/FileChooser';
import { CopyableCode } from '@/components/ui/Code';
import { Loaded } from '@/components/ui/Loaded';
import { Section } from '@/components/ui/Page';
import { usePasted } from '@/lib/client/pasted';
import { useClusterStatus, usePageView } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { LogAnswer } from './LogAnswer';

const FILTERS = [
  { name: 'object', label: 'Object', placeholder: 'KIND/NAME' },
  { name: 'namespace', label: 'Namespace', placeholder: 'All' },
  { name: 'from', label: 'From', placeholder: 'YYYY-MM-DDThh:mm:ssZ' },
  { name: 'to', label: 'To', placeholder: 'YYYY-MM-DDThh:mm:ssZ' },
];

export function LogChooser(): ReactNode {
  const [, setLog] = usePasted().log;
  const isOpen = useUrlQuery().tab === 'audit-log';
  const isDemo = useClusterStatus()?.source === 'demo';

  function choose(files: readonly File[]): void {
    setLog({ id: Date.now(), files });
    // On the other tab, `namespace` is the one to exclude.
    if (!isOpen) setUrlQuery({ tab: 'audit-log', namespace: undefined }, 'push');
  }

  return (
    <>
      <FileChooser label="Choose an audit log" onChoose={choose} />
      {isDemo && (
        <button type="button" className="control" onClick={() => choose([])}>
          Try the demo's log
        </button>
      )}
    </>
  );
}

function Filters(): ReactNode {
  const query = useUrlQuery();

  function apply(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    setUrlQuery(
      Object.fromEntries(FILTERS.map(({ name }) => [name, String(typed.get(name)).trim()])),
      'push',
    );
  }

  return (
    <form onSubmit={apply} className="flex flex-wrap items-end gap-2">
      {FILTERS.map(({ name, label, placeholder }) => (
        <label key={`${name} ${query[name]}`} className="flex min-w-44 flex-1 flex-col gap-1">
          <span className="text-sm text-muted">{label}</span>
          <input
            name={name}
            defaultValue={query[name]}
            placeholder={placeholder}
            spellCheck={false}
            autoComplete="off"
            className="control"
          />
        </label>
      ))}
      <button type="submit" className="control">
        Apply
      </button>
    </form>
  );
}

function ExportCommands(): ReactNode {
  const { from } = useUrlQuery();
  return (
    <Section title={from ? 'Export the log of that time' : 'Export one hour of the log'}>
      <Loaded query={usePageView('logExport', { live: false })}>
        {({ commands }) => (
          <div className="card divide-y divide-line">
            {commands.map(({ platform, note, command }, index) => (
              <details key={platform} open={index === 0} className="space-y-2 px-3.5 py-2.5">
                <summary className="font-semibold">{platform}</summary>
                <p className="text-muted">
                  {note} {/<[A-Z]/.test(command) && 'Fill in the words in angle brackets.'}
                </p>
                <CopyableCode label={`Export command for ${platform}`}>{command}</CopyableCode>
              </details>
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

export function AuditLogTab(): ReactNode {
  const [log] = usePasted().log;
  return (
    <>
      <Filters />
      {log && <LogAnswer log={log} />}
      <ExportCommands />
    </>
  );
}
