/** The groups of checks, with their titles. A family's id is also a value of the `flag` filter. */
export const FAMILIES = {
  observed: 'Observed calls',
  requirements: 'Requirements',
  backends: 'Backends and TLS',
  path: 'The path to a backend',
  lockouts: 'Lock-outs',
  matching: 'Matching',
  policies: 'Webhooks and policies together',
  names: 'Names',
  ownership: 'Ownership',
  crds: 'CRDs',
} as const;

export type Family = keyof typeof FAMILIES;
