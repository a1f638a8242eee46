import type { ReactNode } from 'react';
import { useUrlQuery } from '@/lib/client/url-state';
import { UrlSelect } from './Filters';

interface Props {
  namespaces: readonly string[];
}

export function NamespaceSelect({ namespaces }: Props): ReactNode {
  return (
    <UrlSelect
      name="namespace"
      label="Namespace"
      any="Any namespace"
      options={namespaces}
      className="w-36"
    />
  );
}

export function UnknownNamespace({ namespaces }: Props): ReactNode {
  const { namespace } = useUrlQuery();
  if (!namespace || namespaces.includes(namespace)) return null;
  return (
    <p className="text-warning">
      No namespace called {namespace} is known here, so selectors on its labels stay conditional.
    </p>
  );
}
