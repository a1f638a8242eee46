import { whatIfSections } from '@/lib/present/exports/what-if';
import type { WhatIfDiff } from '@/lib/questions/what-if/what-if';
import { diffText } from './diff';
import { render, section } from './layout';

export function whatIfText(result: WhatIfDiff): string {
  const answer = render([
    result.whatIf.message,
    ...whatIfSections(result.whatIf).flatMap(({ title, items }) => section(title, items)),
  ]);
  return `${answer}\n${diffText(result)}`;
}
