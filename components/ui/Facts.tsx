import { Fragment, type ReactNode } from 'react';

/** Labels and their values. Those with no value are left out. */
export function Facts({ items }: { items: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-1.5">
      {Object.entries(items)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt className="text-muted">{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** An identifier or an expression. For no text it gives nothing, so that `Facts` leaves it out. */
export function asName(text: string | undefined): ReactNode {
  return text && <span className="name">{text}</span>;
}
