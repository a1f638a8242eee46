// The views are too heavy for a browser, so the server sends the names of their parameters.
import { createContext, use } from 'react';
import type { ParameterNames, ViewName } from '@/lib/present/views/views';

export const ParameterNamesContext = createContext<ParameterNames | undefined>(undefined);

export function useParameterNames(view: ViewName): readonly string[] {
  const names = use(ParameterNamesContext);
  if (!names) throw new Error('A view was asked for outside of <Providers>.');
  return names[view];
}
