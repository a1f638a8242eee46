import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { CoverageChanges } from './coverage-changes';
import { callEffects, versionEffects } from './coverage-effects';
import type { Effect, RenameEffect } from './effect';
import { renamesBetween, type Renames } from './renames';
import { settingEffects } from './setting-effects';

function renameEffects(renames: Renames): RenameEffect[] {
  return [...renames.values()]
    .filter(({ earlier, now }) => earlier.webhook !== now.webhook)
    .map(({ earlier, now }) => ({ change: 'renamed', from: earlier.webhook, to: now.webhook }));
}

export function effectsOf(changes: CoverageChanges, before: Snapshot, after: Snapshot): Effect[] {
  const renames = renamesBetween(before, after);
  return [
    ...callEffects(changes, after),
    ...renameEffects(renames),
    ...settingEffects(before, after, renames),
    ...versionEffects(changes, before, after),
  ];
}
