import type { ReactNode } from 'react';
import { useUrlQuery } from '@/lib/client/url-state';
import type { NamespaceChoices } from '@/lib/present/views/namespace-choices';
import { UrlInput, UrlSelect } from './Filters';

interface Props {
  namespaces: NamespaceChoices;
}

export function NamespaceSelect({ namespaces: { names, isPartial } }: Props): ReactNode {
  if (isPartial) {
    return (
      <UrlInput
        name="namespace"
        label="Namespace"
        placeholder="Any namespace"
        suggestions={names}
        className="w-44"
      />
    );
  }
  return (
    <UrlSelect
      name="namespace"
      label="Namespace"
      any="Any namespace"
      options={names}
      className="w-36"
    />
  );
}

export function UnknownNamespace({ namespaces }: Props): ReactNode {
  const { namespace } = useUrlQuery();
  if (!namespace || namespaces.isChosenKnown) return null;
  return (
    <p className="text-warning">
      No namespace called {namespace} is known here, so selectors on its labels stay conditional.
    </p>
  );
}
