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

export function InputNote({ message, staleSince }: Input): ReactNode {
  return (
    <>
      {staleSince && (
        <>
          Last current <Ago time={staleSince} />.{' '}
        </>
      )}
      {message}
    </>
  );
}

export function InputTable({ inputs }: { inputs: readonly Input[] }): ReactNode {
  return (
    <Table
      label="Inputs"
      rows={inputs}
      columns={{
        Input: ({ resource }) => <span className="font-mono text-sm">{resource}</span>,
        State: ({ state }) => <Badge tone={TONES[state]}>{state.replace('-', ' ')}</Badge>,
        Note: (input) => (
          <span className="text-muted">
            <InputNote {...input} />
          </span>
        ),
      }}
    />
  );
}
