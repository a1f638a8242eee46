'use client';

import { useDeferredValue, type ReactNode } from 'react';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page } from '@/components/ui/Page';
import { isDnsLabel } from '@/lib/base/names';
import { postJson } from '@/lib/client/api';
import { usePastedError } from '@/lib/client/pasted-error';
import { useAnswer } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import type { Triage } from '@/lib/questions/triage/triage';
import { DiagnosisCard } from './DiagnosisCard';

const SAMPLE =
  'Error from server (InternalError): Internal error occurred: failed calling webhook "mpod.kb.io": ...';

function Answer({ error }: { error: string }): ReactNode {
  const { namespace = '', candidate } = useUrlQuery();
  // A half-typed namespace may not be a name yet, and the steps should stay on screen.
  const body = { error, candidate, namespace: isDnsLabel(namespace) ? namespace : undefined };
  const query = useAnswer<Triage>(
    { path: '/api/v1/triage', init: postJson(body) },
    { keepPrevious: true },
  );
  return (
    <Loaded query={query}>
      {({ errors, message }) => (
        <div className="space-y-10">
          {errors.length === 0 && (
            <Notice tone="info" title="Not recognised.">
              {message}
            </Notice>
          )}
          {errors.map((diagnosis, index) => (
            <DiagnosisCard key={index} {...diagnosis} />
          ))}
        </div>
      )}
    </Loaded>
  );
}

export function TriagePage(): ReactNode {
  const linked = useUrlQuery().error;
  const [pasted, setPasted] = usePastedError();
  const text = linked ?? pasted;
  const error = useDeferredValue(text.trim());

  function edit(value: string): void {
    setPasted(value);
    // The link no longer describes what is on screen.
    if (linked !== undefined) setUrlQuery({ error: undefined });
  }

  return (
    <Page
      title="Triage"
      lead="Paste an error from kubectl, Helm, Argo CD, an Event or a log. It is not stored, logged or put in a link."
    >
      <textarea
        aria-label="Error text"
        autoFocus={!text}
        rows={4}
        spellCheck={false}
        placeholder={SAMPLE}
        value={text}
        onChange={({ target }) => edit(target.value)}
        className="text-area"
      />
      {error && <Answer error={error} />}
    </Page>
  );
}
