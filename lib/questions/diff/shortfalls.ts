// How some guards together fall short of another, for the requests of one cell.
import { requirementsOf } from '@/lib/analysis/admission/labels';
import { canEscape, conditionTerm, type Terms } from '@/lib/analysis/requirements/escape';
import type { Member } from './lineups';

/** The codes are those of a requirement's gaps, or of a verdict. They are part of the API. */
export type Shortfall =
  | 'namespace-selector'
  | 'audit-only'
  | 'fails-open'
  | 'object-selector'
  | 'match-condition'
  | 'resource-name';

const TERMS = {
  'object-selector': ({ guard }) =>
    guard.criteria.flatMap(({ objectSelector }) => requirementsOf(objectSelector)),
  'match-condition': ({ guard }) =>
    guard.subject.matchConditions.map(({ expression }) => conditionTerm(expression)),
  'resource-name': ({ names }) => names,
} satisfies Partial<Record<Shortfall, (member: Member) => Terms>>;

const FILTERS = Object.keys(TERMS) as (keyof typeof TERMS)[];

/** What is too hard to tell counts as a way round. */
function canSlipPast(
  others: readonly Member[],
  member: Member,
  termsOf: (member: Member) => Terms,
): boolean {
  const terms = others.map((other) => (other.isCertain ? [] : termsOf(other)));
  return canEscape(terms, termsOf(member)) !== false;
}

/** Whether some labels would take a namespace to `member` and to none of the others. */
export function mayMissNamespaces(others: readonly Member[], member: Member): boolean {
  return canSlipPast(others, member, ({ guard }) => requirementsOf(guard.namespaceSelector));
}

/** In one namespace: `others` are those that select it. */
export function shortfallsOf(others: readonly Member[], member: Member): Shortfall[] {
  if (others.length === 0) return ['namespace-selector'];
  const enforcing = others.filter(({ guard }) => guard.enforces);
  if (enforcing.length === 0) return ['audit-only'];

  const failsClosed = ({ guard }: Member): boolean => guard.subject.failurePolicy === 'Fail';
  const allTerms = (each: Member): Terms => FILTERS.flatMap((filter) => TERMS[filter](each));
  const closed = failsClosed(member) ? enforcing.filter(failsClosed) : enforcing;
  if (!canSlipPast(closed, member, allTerms)) return [];
  if (!canSlipPast(enforcing, member, allTerms)) return ['fails-open'];

  const alone = FILTERS.filter((filter) => canSlipPast(enforcing, member, TERMS[filter]));
  const filters =
    alone.length > 0
      ? alone
      : FILTERS.filter((filter) => enforcing.some((each) => TERMS[filter](each).length > 0));
  return closed.length === 0 ? ['fails-open', ...filters] : filters;
}
