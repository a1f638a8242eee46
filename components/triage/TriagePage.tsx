'use client';

import { useDeferredValue, useEffect, useMemo, useState, type ReactNode } from 'react';
import { AuditLogTab, LogChooser } from '@/components/audit-log/AuditLogTab';
import { ButtonLink } from '@/components/ui/AppLink';
import { Loaded } from '@/components/ui/Loaded';
import { Notice } from '@/components/ui/Notice';
import { Page } from '@/components/ui/Page';
import { isTooLong, TOO_LONG } from '@/lib/analysis/errors/limit';
import { isDnsLabel } from '@/lib/base/names';
import { usePasted } from '@/lib/client/pasted';
import { useAnswer } from '@/lib/client/queries';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import { links } from '@/lib/model/links/links';
import type { Triage } from '@/lib/questions/triage/triage';
import { RecentErrors } from './RecentErrors';
import { useChoices } from './choices';
import { DiagnosisCard } from './DiagnosisCard';
import { ErrorBox, isLong } from './ErrorBox';

const TYPING_PAUSE_MS = 150;

/** The value as it was when typing last paused. */
function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Answer({ error }: { error: string }): ReactNode {
  const [{ namespace: typed = '', candidate }] = useChoices();
  const namespace = useSettled(typed.trim());
  const query = useAnswer<Triage>(
    '/api/v1/triage',
    // A half-typed namespace may not be a name yet, and the steps should stay on screen.
    { error, candidate, namespace: isDnsLabel(namespace) ? namespace : undefined },
    // A long text costs too much to send again at each change in the cluster.
    { keepPrevious: true, live: !isLong(error) },
  );
  return (
    <Loaded query={query}>
      {({ errors, message, omitted }) => (
        <div className="space-y-10">
          {errors.length === 0 && (
            <Notice tone="info" title="Not recognised.">
              {message}
            </Notice>
          )}
          {omitted > 0 && (
            <Notice
              tone="warning"
              title={`Only ${errors.length} of ${errors.length + omitted} different errors are shown.`}
            >
              Paste a part of the text to see the others.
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

function ErrorsTab(): ReactNode {
  const { error: linked, recent } = useUrlQuery();
  const [pasted, setPasted] = usePasted().error;
  const text = linked ?? pasted;
  const error = useDeferredValue(text.trim());
  const isRefused = useMemo(() => isTooLong(error), [error]);

  function edit(value: string): void {
    setPasted(value);
    // The link no longer describes what is on screen.
    if (text || (linked ?? recent) !== undefined) {
      setUrlQuery({
        error: undefined,
        recent: undefined,
        namespace: undefined,
        candidate: undefined,
      });
    }
  }

  return (
    <>
      <ErrorBox text={text} onEdit={edit} />
      {!error && <RecentErrors />}
      {isRefused && <Notice tone="warning">{TOO_LONG}</Notice>}
      {error && !isRefused && <Answer key={error} error={error} />}
    </>
  );
}

const TABS = [
  {
    label: 'Errors',
    href: links.triage(),
    lead: 'Paste an error from kubectl, Helm, Argo CD, an Event or a log, or all of kubectl get events -A -o yaml. It is not stored, logged or put in a link.',
    Content: ErrorsTab,
  },
  {
    label: 'Audit log',
    href: links.auditLog(),
    lead: "The API server's audit log shows which webhook changed which field, what was stored unchecked, and who was denied. It is not stored or logged.",
    Content: AuditLogTab,
  },
] as const;

export function TriagePage(): ReactNode {
  const current = TABS[useUrlQuery().tab === 'audit-log' ? 1 : 0];
  return (
    <Page title="Triage" lead={current.lead} actions={<LogChooser />}>
      <nav aria-label="Triage" className="flex gap-2">
        {TABS.map((tab) => (
          <ButtonLink
            key={tab.label}
            href={tab.href}
            aria-current={tab === current ? 'page' : undefined}
          >
            {tab.label}
          </ButtonLink>
        ))}
      </nav>
      <current.Content />
    </Page>
  );
}
