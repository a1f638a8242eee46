import { caveatsOf } from '@/lib/present/exports/caveats';
import {
  describeDiff,
  describeSides,
  laterSections,
  newAndWorse,
  newsSections,
} from '@/lib/present/exports/wording';
import type { Diff } from '@/lib/questions/diff/diff';
import { findingLines } from './findings';
import { render, section, sections } from './layout';
import { removalLines } from './version-removal';

export function diffText(diff: Diff): string {
  return render([
    `Changes ${describeSides(diff)}`,
    ...section('Notes', [...caveatsOf(diff), ...diff.notes]),
    ...diff.refusedRemovals.flatMap(removalLines),
    ...sections(newsSections(diff)),
    ...newAndWorse(diff.findings.new).flatMap(({ title, findings }) =>
      section(title, findings.flatMap(findingLines).slice(1)),
    ),
    ...sections(laterSections(diff)),
    '',
    `${describeDiff(diff)}.`,
  ]);
}
