import { Fragment, type ReactNode } from 'react';
import { AppLink } from '@/components/ui/AppLink';
import { ShortList } from '@/components/ui/ShortList';
import { links } from '@/lib/model/links/links';

export function NamespaceLink({ name }: { name: string }): ReactNode {
  return (
    <AppLink
      href={links.namespace(name)}
      className="link name underline decoration-link/40 underline-offset-2"
    >
      {name}
    </AppLink>
  );
}

export function NamespaceLinks({ names }: { names: readonly string[] }): ReactNode {
  return names.map((name, index) => (
    <Fragment key={name}>
      {index > 0 && ', '}
      <NamespaceLink name={name} />
    </Fragment>
  ));
}

export function NamespaceList({ names }: { names: readonly string[] }): ReactNode {
  return (
    <ShortList
      items={names.map((name) => (
        <NamespaceLink key={name} name={name} />
      ))}
    />
  );
}
