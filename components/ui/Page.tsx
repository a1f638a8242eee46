import { Children, type ReactNode } from 'react';

interface PageProps {
  title: ReactNode;
  /** Stands beside the title. */
  badge?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  isWide?: boolean;
  children: ReactNode;
}

export function Page({ title, badge, lead, actions, isWide, children }: PageProps): ReactNode {
  return (
    <div className={`mx-auto space-y-5 px-5 py-5 ${isWide ? 'max-w-[1600px]' : 'max-w-6xl'}`}>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0">
          <h1 className="flex flex-wrap items-center gap-x-2.5 text-[19px] leading-7 font-semibold wrap-anywhere">
            {title} {badge}
          </h1>
          {lead && <p className="max-w-3xl text-muted">{lead}</p>}
        </div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface SectionProps {
  title: ReactNode;
  level?: 2 | 3;
  children: ReactNode;
}

export function Section({ title, level = 2, children }: SectionProps): ReactNode {
  const Heading = `h${level}` as const;
  return (
    <section className="min-w-0 space-y-2">
      <Heading className="eyebrow">{title}</Heading>
      {children}
    </section>
  );
}

export function CardSection({ children, ...heading }: SectionProps): ReactNode {
  return (
    <Section {...heading}>
      <div className="card p-3.5">{children}</div>
    </Section>
  );
}

/** A section that is one card of `<li>` rows. With no rows, it draws nothing. */
export function ListSection({ children, ...heading }: SectionProps & { title: string }): ReactNode {
  if (Children.toArray(children).length === 0) return null;
  return (
    <Section {...heading}>
      <ul aria-label={heading.title} className="card divide-y divide-line">
        {children}
      </ul>
    </Section>
  );
}
