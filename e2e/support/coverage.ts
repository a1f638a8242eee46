/** Coverage rows without what happens to a request now, which depends on the backends' health. */
export function withoutOutcomes(rows: readonly object[]): unknown {
  return JSON.parse(JSON.stringify(rows), (key, value) => (key === 'outcome' ? undefined : value));
}
