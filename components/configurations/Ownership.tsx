import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/Badge';
import { ListSection, Section } from '@/components/ui/Page';
import { Table } from '@/components/ui/Table';
import { Timestamp } from '@/components/ui/Time';
import type { Tone } from '@/components/ui/tones';
import type { OwnerState } from '@/lib/analysis/ownership/owners';
import type { ConfigurationView } from '@/lib/present/views/configuration';

const OWNER_STATES: Record<OwnerState, readonly [Tone, string]> = {
  alive: ['good', 'Alive'],
  terminating: ['warning', 'Terminating'],
  missing: ['warning', 'Missing'],
  replaced: ['warning', 'Recreated with a different uid'],
  namespaced: ['warning', 'Namespaced kind'],
  'unknown-kind': ['warning', 'Unknown kind'],
  'not-verified': ['accepted', 'Not verified'],
};

function Owners({ owners }: ConfigurationView): ReactNode {
  return (
    <ListSection title="Owners and garbage collection">
      {owners.length === 0 && (
        <li className="px-3 py-2 text-muted">
          No owners, so the garbage collector never deletes this configuration.
        </li>
      )}
      {owners.map(({ reference, state, consequence }) => (
        <li key={reference.uid} className="px-3 py-2">
          <Badge tone={OWNER_STATES[state][0]}>{OWNER_STATES[state][1]}</Badge> {reference.kind}{' '}
          <span className="name">{reference.name}</span>
          {reference.controller && <span className="text-muted"> (controller)</span>}
          <p className="text-muted">{consequence}</p>
        </li>
      ))}
    </ListSection>
  );
}

function Installers({ installers, injector }: ConfigurationView): ReactNode {
  return (
    <ListSection title="Tracked by">
      {installers.length === 0 && (
        <li className="px-3 py-2 text-muted">
          No sign of Argo CD, Flux, Helm, OLM or a cluster provider.
        </li>
      )}
      {installers.map(({ name, evidence, reverts }) => (
        <li key={name} className="px-3 py-2">
          {name}
          <p className="text-muted">
            {reverts
              ? `It may revert a change by hand ${reverts}.`
              : 'It is set to leave this object alone.'}{' '}
            Detected from the {evidence}.
          </p>
        </li>
      ))}
      {injector && <li className="px-3 py-2">The caBundle is written by {injector}.</li>}
    </ListSection>
  );
}

export function Ownership(view: ConfigurationView): ReactNode {
  return (
    <>
      <div className="grid items-start gap-5 md:grid-cols-2">
        <Owners {...view} />
        <Installers {...view} />
      </div>
      <Section title="Who writes which field">
        {view.managers.length === 0 ? (
          <p className="card px-3 py-2 text-muted">
            Unknown: the object has no managedFields. kubectl leaves them out unless it is given
            --show-managed-fields.
          </p>
        ) : (
          <Table
            label="Field managers"
            rows={view.managers}
            columns={{
              Manager: ({ name }) => (
                <span className="font-mono text-sm whitespace-nowrap">{name}</span>
              ),
              'Last write': ({ time, operation }) => (
                <>
                  {time && <Timestamp time={time} />}{' '}
                  <span className="text-muted">{operation}</span>
                </>
              ),
              Fields: ({ fields }) => (
                <span className="block max-md:min-w-md">{fields.join(', ')}</span>
              ),
            }}
          />
        )}
      </Section>
    </>
  );
}
