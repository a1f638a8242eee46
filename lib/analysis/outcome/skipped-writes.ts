// How often a bypass has been used.
import type { Guard } from '@/lib/analysis/admission/guards';
import { selectsEverything } from '@/lib/analysis/admission/labels';
import { isEnforced, type Cell, type GuardEntry } from '@/lib/analysis/coverage/coverage';
import { sumOf, unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { count } from '@/lib/base/words';
import { describePeriod, requestsIn, requestsThrough } from '@/lib/model/snapshot/request-counts';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { REQUEST_KINDS } from '@/lib/model/snapshot/traffic';

export interface Bypassed {
  readonly cell: Cell;
  readonly entry: { readonly guard: Guard };
}

export interface SkippedWrites {
  /** "58 writes", or "up to 58 writes" where the guard would not have taken them all. */
  readonly writes: string;
  readonly period: string;
}

const bypassedAmong = memoize((entries: readonly GuardEntry[]) =>
  entries.filter((entry) => entry.role === 'bypassed' && isEnforced(entry)),
);

export function bypassesIn(cells: readonly Cell[]): Bypassed[] {
  return cells.flatMap((cell) =>
    [cell.webhooks, cell.policies].flatMap(bypassedAmong).map((entry) => ({ cell, entry })),
  );
}

function takesEverything({ namespaceSelector, objectSelector, subject, criteria }: Guard): boolean {
  return (
    [namespaceSelector, objectSelector].every(selectsEverything) &&
    subject.matchConditions.length === 0 &&
    criteria.every(
      ({ rules, excludeRules = [] }) =>
        excludeRules.length === 0 && rules.every(({ resourceNames }) => !resourceNames?.length),
    )
  );
}

/** Undefined if none is known to have: the counters show only the API servers that answered. */
export function skippedWrites(
  snapshot: Snapshot,
  bypasses: readonly Bypassed[],
): SkippedWrites | undefined {
  // The counters know no namespaces, so a cell counts whole.
  const used = unique(bypasses.map(({ cell }) => cell)).flatMap((cell) => {
    const { target, operation } = cell;
    const use = requestsThrough(snapshot.traffic, target.api.name, target.version);
    const kind = REQUEST_KINDS.find((each) => each === (target.subresource || operation));
    const writes = use && kind ? requestsIn(use, kind) : 0;
    return use && writes > 0 ? { cell, use, writes } : [];
  });
  const [longest] = used.toSorted((a, b) => Date.parse(a.use.from) - Date.parse(b.use.from));
  if (!longest) return undefined;
  const isExact = used.every(({ cell }) =>
    bypasses.some((each) => each.cell === cell && takesEverything(each.entry.guard)),
  );
  const writes = count(
    sumOf(used, (each) => each.writes),
    'write',
  );
  return { writes: isExact ? writes : `up to ${writes}`, period: describePeriod(longest.use) };
}
