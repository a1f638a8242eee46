import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { CoverageChanges } from './coverage-changes';
import { callEffects, versionEffects } from './coverage-effects';
import type { Effect } from './effect';
import { settingEffects } from './setting-effects';

export function effectsOf(changes: CoverageChanges, before: Snapshot, after: Snapshot): Effect[] {
  return [
    ...callEffects(changes, after),
    ...settingEffects(before, after),
    ...versionEffects(changes, before, after),
  ];
}
