import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import { unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import type { Exemption, Requirement } from '@/lib/model/config/config';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { canEscape, type Terms } from './escape';
import { holesIn } from './holes';
import { distanceOf, type GapReason, type Guard, type Hole } from './judgement';

interface Standing {
  readonly guard: Guard;
  readonly holes: readonly Hole[];
}

/** What becomes of the requests of one cell, in namespaces that its guards cannot tell apart. */
export interface Passage {
  /** `exempt`: some get past, but only by exempted labels and conditions. */
  readonly state: 'guarded' | 'exempt' | 'gap' | 'unknown';
  /** Those that do the guarding or, in a gap, come nearest to it. */
  readonly guards: readonly Guard[];
  /** What makes it a gap. */
  readonly open: readonly Hole[];
  readonly exempted: readonly Hole[];
}

/** A guard with one of these is not reached at all, so its other holes are beside the point. */
const DECISIVE: readonly GapReason[] = ['unguarded', 'exact-version', 'namespace-selector'];

export function exemptionFor(
  { exemption }: Hole,
  { exemptions }: Requirement,
): Exemption | undefined {
  return exemptions.find(({ kind, name }) => kind === exemption?.kind && name === exemption.name);
}

function enforcing(standings: readonly Standing[]): Standing[] {
  return standings.filter(({ holes }) => holes.every(({ unless }) => unless));
}

function leavesGap(standings: readonly Standing[], within: Terms): boolean | undefined {
  const terms = enforcing(standings).map(({ holes }) =>
    holes.flatMap(({ unless }) => unless ?? []),
  );
  return canEscape(terms, within);
}

function without(standings: readonly Standing[], isClosed: (hole: Hole) => unknown): Standing[] {
  return standings.map(({ guard, holes }) => ({
    guard,
    holes: holes.filter((hole) => !isClosed(hole)),
  }));
}

/** Of guards that leave no gap: those that need no help or, failing that, all that share the work. */
function relied(standings: readonly Standing[]): Guard[] {
  const whole = standings.filter(({ holes }) => holes.length === 0);
  return (whole.length > 0 ? whole : enforcing(standings)).map(({ guard }) => guard);
}

function nearestHoles(standings: readonly Standing[], within: Terms): readonly Hole[] {
  const failsOpen = ({ reason }: Hole): boolean => reason === 'fails-open';
  const closed = without(standings, failsOpen);
  if (leavesGap(closed, within) === false) {
    const guards = relied(closed);
    return standings
      .filter(({ guard }) => guards.includes(guard))
      .flatMap(({ holes }) => holes.filter(failsOpen));
  }

  const farthest = ({ holes }: Standing): number => Math.max(...holes.map(distanceOf));
  const [nearest] = standings.toSorted(
    (a, b) => farthest(a) - farthest(b) || a.holes.length - b.holes.length,
  );
  const holes = (nearest?.holes ?? []).toSorted((a, b) => distanceOf(b) - distanceOf(a));
  const decisive = holes.find(({ reason, unless }) => !unless && DECISIVE.includes(reason));
  return decisive ? [decisive] : holes;
}

function noGuard({ guardedBy }: Requirement): Hole {
  if (!guardedBy) {
    return {
      reason: 'unguarded',
      message: 'No validating webhook or bound policy has a rule for these requests.',
      fix: 'Add a rule for them to a validator.',
    };
  }
  return {
    reason: 'unguarded',
    message: `No validator in guardedBy (${listOf(guardedBy)}) has a rule for these requests.`,
    fix: 'Restore the validator or its rule, or name the one that took over in guardedBy.',
  };
}

/** `within`: what the labels of every request in question meet. */
export function judgeRequests(
  snapshot: Snapshot,
  requirement: Requirement,
  guards: readonly Guard[],
  request: AdmissionRequest,
  within: Terms = [],
): Passage {
  const canBeTaken = ({ unless }: Hole): boolean =>
    !unless || canEscape([[unless]], within) !== false;
  const standings = guards.map((guard) => ({
    guard,
    holes: holesIn(snapshot, guard, request, requirement).filter(canBeTaken),
  }));
  if (leavesGap(standings, within) === false) {
    return { state: 'guarded', guards: relied(standings), open: [], exempted: [] };
  }

  const isExempted = (hole: Hole): boolean => exemptionFor(hole, requirement) !== undefined;
  const exemptedIn = (chosen: readonly Guard[]): Hole[] =>
    standings
      .filter(({ guard }) => chosen.includes(guard))
      .flatMap(({ holes }) => holes.filter(isExempted));
  const excused = without(standings, isExempted);
  const hasGap = leavesGap(excused, within);
  if (hasGap === undefined) return { state: 'unknown', guards: [], open: [], exempted: [] };
  if (!hasGap) {
    const chosen = relied(excused);
    return { state: 'exempt', guards: chosen, open: [], exempted: exemptedIn(chosen) };
  }

  const open = guards.length > 0 ? nearestHoles(excused, within) : [noGuard(requirement)];
  const nearest = unique(open.flatMap(({ guard }) => guard ?? []));
  return { state: 'gap', guards: nearest, open, exempted: exemptedIn(nearest) };
}
