import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { listOf } from '@/lib/base/words';
import type { Rule } from '@/lib/model/snapshot/snapshot';

/** The resources that some rules name, in a few words. */
export function describeGuarded(rules: readonly Rule[]): string {
  if (rules.some(isCatchAll)) return 'every resource';
  const named = rules.flatMap(({ resources }) => resources);
  return listOf(named, 3) || 'nothing';
}
