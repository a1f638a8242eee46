import type { Diff } from '@/lib/questions/diff/diff';
import {
  describeDiff,
  describeSides,
  laterSections,
  newsSections,
} from '@/lib/present/exports/wording';
import { findingLines } from './findings';
import { render, section } from './layout';

export function diffText(diff: Diff): string {
  return render([
    `Changes ${describeSides(diff)}`,
    ...newsSections(diff).flatMap(({ title, items }) => section(title, items)),
    ...section('New findings', diff.findings.new.flatMap(findingLines).slice(1)),
    ...laterSections(diff).flatMap(({ title, items }) => section(title, items)),
    '',
    `${describeDiff(diff)}.`,
  ]);
}
