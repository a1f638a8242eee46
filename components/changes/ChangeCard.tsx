import type { ReactNode } from 'react';
import { EffectList } from '@/components/compare/EffectList';
import { NameLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Timestamp } from '@/components/ui/Time';
import { links } from '@/lib/model/links/links';
import type { ChangeView, FieldLine, ObjectChangeView } from '@/lib/present/views/timeline-entries';

function Field({ label, values }: FieldLine): ReactNode {
  if (!values) return label;
  return (
    <>
      <span className="text-muted">{label}: </span>
      <del className="text-muted">{values.from}</del> →{' '}
      <ins className="no-underline">{values.to}</ins>
    </>
  );
}

function Repeats({ count, since, times }: NonNullable<ChangeView['repeats']>): ReactNode {
  return (
    <details>
      <summary className="text-warning">
        Repeated {count} times since <Timestamp time={since} />
      </summary>
      {times.length < count && <p className="mt-1.5 text-muted">The latest {times.length}:</p>}
      <ul aria-label="Times" className="mt-1.5 columns-3xs text-muted">
        {times.toReversed().map((time, index) => (
          <li key={index}>
            <Timestamp time={time} />
          </li>
        ))}
      </ul>
    </details>
  );
}

export function ChangedObject({
  kind,
  name,
  action,
  href,
  authors,
  fields,
}: ObjectChangeView): ReactNode {
  return (
    <div>
      <p>
        {kind} <NameLink href={href} name={name} /> was {action}
        {authors && (
          <>
            {' '}
            by <strong className="font-semibold">{authors}</strong>
          </>
        )}
      </p>
      <ul className="name">
        {fields.map((field, index) => (
          <li key={index}>
            <Field {...field} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ChangeCard({
  objects,
  effects,
  newFindings,
  resolvedFindings,
  omitted,
  duringGap,
  repeats,
  unreadable,
}: ChangeView): ReactNode {
  const findings = [
    ...newFindings.map((finding) => ({
      ...finding,
      tone: finding.severity,
      label: finding.wasFiring ? 'Worse' : 'New',
    })),
    ...resolvedFindings.map((finding) => ({
      ...finding,
      tone: 'good' as const,
      label: 'Resolved',
    })),
  ];
  return (
    <div className="card space-y-2.5 p-3">
      {unreadable && (
        <p className="text-muted">This version of Hookscope cannot read this entry.</p>
      )}
      {repeats && <Repeats {...repeats} />}
      {objects.map((object) => (
        <ChangedObject key={object.kind + object.name} {...object} />
      ))}
      <EffectList effects={effects} />
      <ul className="space-y-1.5 empty:hidden">
        {findings.map(({ id, tone, label, message }) => (
          <li key={id} className="flex items-baseline gap-x-3 gap-y-1 max-sm:flex-col">
            <span className="w-18 shrink-0">
              <Badge tone={tone}>{label}</Badge>
            </span>
            <div className="min-w-0">
              <NameLink href={links.finding(id)} name={id} />
              {label !== 'Resolved' && <p className="line-clamp-2 wrap-anywhere">{message}</p>}
            </div>
          </li>
        ))}
      </ul>
      {omitted > 0 && <p className="text-muted">And {omitted} more.</p>}
      {duringGap && (
        <p className="text-muted">
          This is the net change over the gap. Its exact time is unknown.
        </p>
      )}
    </div>
  );
}
