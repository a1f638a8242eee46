'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ParameterNamesContext } from '@/lib/client/parameter-names';
import { PastedErrorContext, usePastedErrorState } from '@/lib/client/pasted-error';
import type { ParameterNames } from '@/lib/present/views/views';

function createQueryClient(): QueryClient {
  // The event stream says when to fetch again. A laptop with no network can still reach loopback.
  return new QueryClient({
    defaultOptions: { queries: { retry: false, networkMode: 'always', gcTime: 30_000 } },
  });
}

export function Providers({
  parameterNames,
  children,
}: {
  parameterNames: ParameterNames;
  children: ReactNode;
}): ReactNode {
  const [client] = useState(createQueryClient);
  const pastedError = usePastedErrorState();
  return (
    <QueryClientProvider client={client}>
      <ParameterNamesContext value={parameterNames}>
        <PastedErrorContext value={pastedError}>{children}</PastedErrorContext>
      </ParameterNamesContext>
    </QueryClientProvider>
  );
}
