import { caveatsOf } from '@/lib/present/exports/caveats';
import {
  describeDiff,
  describeSides,
  laterSections,
  newsSections,
} from '@/lib/present/exports/wording';
import type { Diff } from '@/lib/questions/diff/diff';
import { findingLines } from './findings';
import { render, section } from './layout';

export function diffText(diff: Diff): string {
  return render([
    `Changes ${describeSides(diff)}`,
    ...section('Notes', [...caveatsOf(diff), ...diff.notes]),
    ...newsSections(diff).flatMap(({ title, items }) => section(title, items)),
    ...section('New findings', diff.findings.new.flatMap(findingLines).slice(1)),
    ...laterSections(diff).flatMap(({ title, items }) => section(title, items)),
    '',
    `${describeDiff(diff)}.`,
  ]);
}
