'use client';

import { useDeferredValue, type ComponentProps, type ReactNode } from 'react';
import { UrlInput, UrlSelect } from '@/components/ui/Filters';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page } from '@/components/ui/Page';
import { Placeholder } from '@/components/ui/Placeholder';
import { usePasted } from '@/lib/client/pasted';
import { useAnswer, usePageView } from '@/lib/client/queries';
import { useUrlQuery } from '@/lib/client/url-state';
import type { SimulatorView } from '@/lib/present/views/simulator';
import type { Explanation } from '@/lib/questions/simulator/explain';
import type { Unexplained } from '@/lib/questions/simulator/inputs';
import type { Request } from '@/lib/questions/simulator/request';
import { ExplanationCard } from './ExplanationCard';
import { choicesFor, operationIn, userInfoFrom, type Choices } from './request-form';

const MANIFEST_OPERATIONS = ['CREATE', 'UPDATE', 'DELETE'];

function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="block space-y-1">
      <span className="block text-sm text-muted">{label}</span>
      {children}
    </label>
  );
}

function TextField(input: ComponentProps<typeof UrlInput>): ReactNode {
  return (
    <Field label={input.label}>
      <UrlInput {...input} className="w-full" />
    </Field>
  );
}

function SelectField(select: ComponentProps<typeof UrlSelect>): ReactNode {
  return (
    <Field label={select.label}>
      <UrlSelect {...select} className="w-full" />
    </Field>
  );
}

function ResourceFields({
  resources,
  choices,
}: {
  resources: readonly string[];
  choices?: Choices;
}): ReactNode {
  return (
    <>
      <TextField
        name="resource"
        label="Resource"
        placeholder="pods"
        suggestions={resources}
        clears={['version', 'subresource']}
      />
      {choices && (
        <div className="grid grid-cols-2 gap-2">
          <SelectField
            name="version"
            label="Version"
            options={choices.versions}
            value={choices.request.version}
          />
          <SelectField
            name="subresource"
            label="Subresource"
            any="None"
            options={choices.subresources}
            value={choices.request.subresource ?? ''}
          />
        </div>
      )}
    </>
  );
}

function RequestAnswer({ request }: { request: Request }): ReactNode {
  const query = useAnswer<Explanation>('/api/v1/explain', { request }, { keepPrevious: true });
  return <Loaded query={query}>{(explanation) => <ExplanationCard {...explanation} />}</Loaded>;
}

function ManifestAnswer({
  manifest,
  operation,
}: {
  manifest: string;
  operation: string;
}): ReactNode {
  const url = useUrlQuery();
  const body = {
    manifest: useDeferredValue(manifest),
    operation,
    namespace: url.namespace?.trim() || undefined,
    userInfo: userInfoFrom(url),
  };
  const query = useAnswer<(Explanation | Unexplained)[]>('/api/views/manifest', body, {
    keepPrevious: true,
  });
  return (
    <Loaded query={query}>
      {(answers) =>
        answers.map((answer, index) =>
          'problem' in answer ? (
            <Notice key={index} tone="warning" title="Not simulated.">
              {answer.problem}
            </Notice>
          ) : (
            <ExplanationCard key={index} {...answer} />
          ),
        )
      }
    </Loaded>
  );
}

function Simulator({ resources, namespaces, picked }: SimulatorView): ReactNode {
  const url = useUrlQuery();
  // A manifest may hold secrets, so it stays out of the URL.
  const [manifest, setManifest] = usePasted().manifest;
  const hasManifest = manifest.trim() !== '';
  const choices = !hasManifest && picked ? choicesFor(picked, url) : undefined;
  const operation =
    choices?.request.operation ??
    MANIFEST_OPERATIONS.find((each) => each === operationIn(url)) ??
    'CREATE';

  return (
    <div className="grid items-start gap-6 md:grid-cols-[18rem_minmax(0,1fr)]">
      <div role="form" aria-label="Request" className="card space-y-3 p-4">
        {!hasManifest && <ResourceFields resources={resources} choices={choices} />}
        <SelectField
          name="operation"
          label="Operation"
          options={choices?.operations ?? MANIFEST_OPERATIONS}
          value={operation}
        />
        {(hasManifest || picked?.namespaced !== false) && (
          <TextField
            name="namespace"
            label="Namespace"
            placeholder={hasManifest ? 'default' : 'Any'}
            suggestions={namespaces.names}
          />
        )}
        <TextField name="user" label="User" placeholder="Anyone" />
        {url.user && (
          <TextField name="groups" label="Groups, with commas between" placeholder="developers" />
        )}
        <Field label="Or paste a manifest">
          <textarea
            rows={hasManifest ? 14 : 5}
            spellCheck={false}
            value={manifest}
            onChange={({ target }) => setManifest(target.value)}
            className="text-area"
          />
        </Field>
      </div>
      <div className="space-y-10">
        {hasManifest && <ManifestAnswer manifest={manifest} operation={operation} />}
        {choices && <RequestAnswer request={choices.request} />}
        {!hasManifest && !choices && (
          <Placeholder
            title={
              url.resource ? `No one resource is called “${url.resource}”` : 'Describe a request'
            }
          >
            Pick a resource from the list, or paste a manifest.
          </Placeholder>
        )}
      </div>
    </div>
  );
}

export function SimulatorPage(): ReactNode {
  const query = usePageView('simulator', { keepPrevious: true });
  return (
    <Page
      title="Simulate"
      lead="See who would be called for a request, and why the others would not. Nothing is sent to the cluster."
    >
      <Loaded query={query}>{(view) => <Simulator {...view} />}</Loaded>
    </Page>
  );
}
