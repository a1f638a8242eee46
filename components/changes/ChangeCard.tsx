import type { ReactNode } from 'react';
import { NewsList } from '@/components/compare/NewsList';
import { AppLink } from '@/components/ui/AppLink';
import { Badge } from '@/components/ui/Badge';
import { Timestamp } from '@/components/ui/Time';
import type { FieldChange, ObjectChange } from '@/lib/questions/changes/object-changes';
import type { ChangeEntry } from '@/lib/questions/changes/timeline';
import { links } from '@/lib/model/links/links';
import { typeOfKind } from '@/lib/model/snapshot/snapshot';

function linkTo({ kind, name }: ObjectChange): string {
  if (kind === 'CustomResourceDefinition') return links.resource(name);
  if (!kind.endsWith('WebhookConfiguration')) return links.webhooks({ q: name });
  return links.configuration(typeOfKind(kind), name);
}

function Field({ webhook, field, from, to }: FieldChange): ReactNode {
  if (field === 'name') return `${webhook} was ${to ? 'added' : 'removed'}`;
  return (
    <>
      <span className="text-muted">{[webhook, field].filter(Boolean).join(' ')}: </span>
      <del className="text-muted">{from ?? '(none)'}</del> →{' '}
      <ins className="no-underline">{to ?? '(none)'}</ins>
    </>
  );
}

function ChangedObject(change: ObjectChange): ReactNode {
  const { kind, name, action, manager, fields } = change;
  return (
    <div>
      <p>
        {kind}{' '}
        <AppLink href={linkTo(change)} className="link name">
          {name}
        </AppLink>{' '}
        was {action}
        {manager && (
          <>
            {' '}
            by <strong className="font-semibold">{manager}</strong>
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
  news,
  newFindings,
  resolvedFindings,
  omitted,
  duringGap,
  repeats,
}: ChangeEntry): ReactNode {
  const findings = [
    ...newFindings.map((finding) => ({ ...finding, tone: finding.severity, label: 'New' })),
    ...resolvedFindings.map((finding) => ({
      ...finding,
      tone: 'good' as const,
      label: 'Resolved',
    })),
  ];
  return (
    <div className="card space-y-2.5 p-3">
      {repeats && (
        <p className="text-warning">
          Changed {repeats.count} times since <Timestamp time={repeats.since} />
          {repeats.managers.length > 0 && `, by ${repeats.managers.join(' and ')}`}. This is the
          latest.
        </p>
      )}
      {objects.map((object) => (
        <ChangedObject key={object.kind + object.name} {...object} />
      ))}
      <NewsList news={news} />
      <ul className="space-y-1.5 empty:hidden">
        {findings.map(({ id, tone, label }) => (
          <li key={id} className="flex items-baseline gap-3">
            <span className="w-18 shrink-0">
              <Badge tone={tone}>{label}</Badge>
            </span>
            <AppLink href={links.finding(id)} className="link name">
              {id}
            </AppLink>
          </li>
        ))}
      </ul>
      {omitted > 0 && <p className="text-muted">And {omitted} more.</p>}
      {duringGap && (
        <p className="text-muted">It happened at some time while Hookscope was disconnected.</p>
      )}
    </div>
  );
}
