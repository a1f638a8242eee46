import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/Badge';
import { Table } from '@/components/ui/Table';
import { Ago } from '@/components/ui/Time';
import type { Tone } from '@/components/ui/tones';
import type { Input, InputState } from '@/lib/model/snapshot/inputs';

const TONES: Record<InputState, Tone> = {
  synced: 'good',
  loading: 'info',
  absent: 'info',
  'not-recorded': 'info',
  stale: 'warning',
  forbidden: 'warning',
  error: 'critical',
};

export function InputNote({ state, message, staleSince }: Input): ReactNode {
  return (
    <>
      {staleSince && (
        <>
          Last current <Ago time={staleSince} />.{' '}
        </>
      )}
      {message ?? (state === 'absent' && 'This cluster does not serve it.')}
    </>
  );
}

function Names({ names }: { names: readonly string[] }): ReactNode {
  const list = <span className="block max-w-xl font-mono text-sm">{names.join(', ')}</span>;
  if (names.length === 1) return list;
  return (
    <details>
      <summary className="whitespace-nowrap">{names.length} inputs</summary>
      {list}
    </details>
  );
}

/** What was read is one line, so that what was not stands out. */
export function InputTable({ inputs }: { inputs: readonly Input[] }): ReactNode {
  const synced = inputs.filter(({ state, message }) => state === 'synced' && !message);
  const rows = [
    ...inputs
      .filter((input) => !synced.includes(input))
      .map((input) => ({ ...input, names: [input.resource] })),
    ...synced
      .slice(0, 1)
      .map((input) => ({ ...input, names: synced.map(({ resource }) => resource) })),
  ];
  return (
    <Table
      label="Inputs"
      rows={rows}
      columns={{
        Input: ({ names }) => <Names names={names} />,
        State: ({ state }) => <Badge tone={TONES[state]}>{state.replace('-', ' ')}</Badge>,
        Note: (input) => (
          <span className="block min-w-64 text-muted">
            <InputNote {...input} />
          </span>
        ),
      }}
    />
  );
}
