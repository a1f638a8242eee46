import type { ReactNode } from 'react';
import { NamespaceLinks } from '@/components/namespaces/NamespaceLink';
import { Lasted } from '@/components/ui/Time';
import { clockTime, count } from '@/lib/base/words';
import type { IncidentView } from '@/lib/present/views/incident';
import { HarmBars } from './HarmBars';

export function describeBlocked(workloads: number | undefined): string {
  if (workloads === undefined) return 'Not recorded';
  return workloads > 0 ? count(workloads, 'workload') : 'None seen';
}

export function Fact({
  label,
  value,
  children,
}: {
  label: string;
  value: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0 space-y-0.5 bg-surface px-3.5 py-2.5 last:max-lg:col-span-2">
      <dt className="text-sm text-muted">{label}</dt>
      <dd className="text-[16px] leading-6 font-semibold wrap-anywhere">{value}</dd>
      {children && <dd className="text-sm text-muted">{children}</dd>}
    </div>
  );
}

export function FactRow({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="card grid grid-cols-2 gap-px overflow-hidden bg-line lg:grid-cols-5">
      {children}
    </dl>
  );
}

function Names({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="py-0.5 text-link">{summary}</summary>
      <p className="name max-h-40 overflow-auto" tabIndex={0}>
        {children}
      </p>
    </details>
  );
}

const IMPACT_LABELS = { refused: 'Refused', unchecked: 'Unchecked' };

export function IncidentFacts(incident: IncidentView): ReactNode {
  const { cause, application, impact, resources, namespaces, namespaceCount } = incident;
  const counts = incident.record?.outage.counts ?? incident.counts;
  const { blocked, since, beganUnseen, plot, team, contact } = incident;
  // The headline counts namespaces for its leading request alone, such as creating a pod.
  const where = namespaceCount
    ? `${namespaces.length} of ${count(namespaceCount, 'namespace')}`
    : count(namespaces.length, 'namespace');
  return (
    <FactRow>
      <Fact label="Cause" value={cause}>
        {application}
      </Fact>
      <Fact
        label={impact ? IMPACT_LABELS[impact] : 'At risk'}
        value={
          resources.length > 1
            ? `${resources[0]} +${resources.length - 1}`
            : (resources[0] ?? 'Not known')
        }
      >
        {resources.length > 1 && (
          <Names summary={count(resources.length, 'resource')}>{resources.join(', ')}</Names>
        )}
        {namespaces.length > 0 && (
          <Names summary={`some requests in ${where}`}>
            <NamespaceLinks names={namespaces} />
          </Names>
        )}
      </Fact>
      <Fact label="Blocked so far" value={describeBlocked(blocked)}>
        {counts && `${counts.failed} of ${count(counts.calls, 'call')} failed`}
      </Fact>
      <Fact
        label="Since"
        value={since ? `${beganUnseen ? 'Before ' : ''}${clockTime(since)}` : 'Not known'}
      >
        {since && <Lasted since={since} isAtLeast={beganUnseen} />} <HarmBars plot={plot} />
      </Fact>
      <Fact label="Team" value={team ?? 'Not known'}>
        {/* hookscope.yaml admits only http, https and mailto. */}
        {contact && (
          <a href={contact} rel="noreferrer" className="link">
            Contact
          </a>
        )}
      </Fact>
    </FactRow>
  );
}
