import { nearMatches } from '@/lib/base/words';
import type { FindingRecord } from './episodes';
import type { FindingSummary } from './finding-summary';

export interface Suggestion {
  readonly label: string;
  readonly href: string;
}

/** The answer to a link whose subject is gone, or cannot be seen. */
export interface Missing {
  readonly missing: string;
  readonly explanation: string;
  readonly suggestions: readonly Suggestion[];
  /** What is firing on the objects that the link names. */
  readonly firing?: readonly FindingSummary[];
  /** For a finding that has fired before. */
  readonly record?: FindingRecord;
}

/** Links to what someone who asked for `wanted` may have meant. */
export function suggestSimilar(
  wanted: string,
  names: Iterable<string>,
  linkTo: (name: string) => string,
): Suggestion[] {
  return nearMatches(wanted, names).map((label) => ({ label, href: linkTo(label) }));
}

export function isMissing<View extends object>(view: View | Missing): view is Missing {
  return 'missing' in view;
}
