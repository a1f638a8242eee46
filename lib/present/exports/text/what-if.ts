import { whatIfDiffSections } from '@/lib/present/exports/what-if';
import { describeSource } from '@/lib/present/exports/wording';
import type { WhatIfDiff } from '@/lib/questions/what-if/what-if';
import { render, sections } from './layout';
import { removalLines } from './version-removal';

export function whatIfText(result: WhatIfDiff): string {
  return render([
    `What if, on ${describeSource(result.cluster)}`,
    result.whatIf.message,
    ...(result.whatIf.version ? removalLines(result.whatIf.version) : []),
    ...sections(whatIfDiffSections(result)),
  ]);
}
