// A what-if is an edited capture, put through the diff.
import { remoteCallees } from '@/lib/analysis/calls/callee';
import { failingShare } from '@/lib/analysis/calls/state';
import { requirementUnmet } from '@/lib/analysis/checks/requirements/requirement-unmet';
import { IMPACTS, type Impact } from '@/lib/analysis/outcome/impact';
import { analyse, type Analysis } from '@/lib/analysis/report/analysis';
import { capitalize, count, listOf, sentences } from '@/lib/base/words';
import { coverageChanges } from '@/lib/questions/diff/coverage-changes';
import { diff, type Diff } from '@/lib/questions/diff/diff';
import type { VersionRemoval } from '@/lib/questions/versions/removal';
import { applyLosses } from './apply-losses';
import { blindSpotsOf } from './blind-spots';
import { blockedDrains, type BlockedDrain } from './drain';
import type { BeforeAndAfter } from './harm';
import {
  readVersion,
  versionChanges,
  underVersion,
  type VersionChanges,
} from './kubernetes-version';
import { describeLoss, lossText, readLosses, type Loss } from './losses';
import { recoveriesOf, type Recovery } from './recovery';
import { doubtsOf, impactOfRemoval, withoutVersion } from './without-version';
import { harmedWrites, type HarmedWrites, type Writes } from './writes';

export interface Scenario {
  readonly without?: readonly string[];
  readonly kubernetes?: string;
}

export interface WhatIf {
  readonly without: readonly string[];
  /** The worst that would newly happen. `unknown`: nothing that is seen, but not all is seen. */
  readonly state: Impact | 'unknown' | 'unaffected';
  readonly message: string;
  readonly writes: readonly Writes[];
  /** Those that would go down. */
  readonly backends: readonly Recovery[];
  /** Those that would break, or break further. */
  readonly requirements: readonly BrokenRequirement[];
  readonly drain: readonly BlockedDrain[];
  readonly kubernetes?: VersionChanges;
  readonly version?: VersionRemoval;
  /** What could not be judged. */
  readonly unknown: readonly string[];
  /** All of `unknown` is due to inputs that a snapshot or dump does not record. */
  readonly unrecorded?: true;
}

export interface BrokenRequirement {
  readonly name: string;
  readonly message: string;
}

export interface WhatIfDiff extends Diff {
  readonly whatIf: WhatIf;
}

function brokenRequirements({ findings }: Diff): BrokenRequirement[] {
  return findings.new
    .filter(({ check }) => check === requirementUnmet.id)
    .map(({ id, check, message }) => ({ name: id.slice(check.length + 1), message }));
}

function describeLosses(
  losses: readonly Loss[],
  { clauses }: HarmedWrites,
  { before }: BeforeAndAfter,
  isUnsure: boolean,
): string {
  const lead = `Without ${listOf(losses.map(describeLoss), 3)},`;
  const [worst, other] = IMPACTS.flatMap((impact) => clauses[impact] ?? []);
  if (worst) return sentences(`${lead} ${worst}.`, other && `${capitalize(other)}.`);
  const writes = remoteCallees(before).some((each) => failingShare(before, each))
    ? 'further write'
    : 'write';
  return isUnsure
    ? `${lead} no ${writes} is known to be refused or to pass unchecked, but not everything could be judged.`
    : `${lead} no ${writes} would be refused or pass unchecked.`;
}

function describeVersion({ version, stoppedRules }: VersionChanges, losesCalls: boolean): string {
  const rules = stoppedRules.length > 0 ? count(stoppedRules.length, 'rule') : 'no rule';
  const fewer = losesCalls ? ', and some requests would no longer reach a webhook' : '';
  return `Under Kubernetes ${version}, ${rules} would stop matching${fewer}.`;
}

function describeConsequences({
  backends,
  requirements,
  drain,
}: Pick<WhatIf, 'backends' | 'requirements' | 'drain'>): string {
  const stuck = backends
    .filter(({ comesBack }) => comesBack === 'no')
    .map(({ backend }) => backend);
  const broken = requirements.map(({ name }) => name);
  return sentences(
    broken.length > 0 &&
      `The requirement${broken.length > 1 ? 's' : ''} ${listOf(broken, 3)} would break.`,
    stuck.length > 0 && `${listOf(stuck, 3)} could not come back unaided.`,
    drain.length > 0 && 'A PodDisruptionBudget would hold up a drain.',
  );
}

export function whatIf(current: Analysis, { without = [], kubernetes }: Scenario): WhatIfDiff {
  const { settings } = current;
  const named = readLosses(current.snapshot, without);
  const losses = named.filter(({ kind }) => kind !== 'version');
  const release = kubernetes === undefined ? undefined : readVersion(kubernetes);
  const moved = release ? analyse(underVersion(current, release), settings, current) : current;
  const after = losses.length > 0 ? analyse(applyLosses(moved, losses), settings, moved) : moved;
  const { after: last, removal } = withoutVersion(current, after, named);

  const result = diff({ before: current, after: last });
  const sides = { before: moved.snapshot, after: after.snapshot };
  const move = { before: current.snapshot, after: moved.snapshot };
  const harmed = harmedWrites(sides);
  const changes = release ? versionChanges(move, release) : undefined;
  const losesCalls = coverageChanges(move.before, move.after).lost.length > 0;
  const unknown = [...(losses.length > 0 ? blindSpotsOf(sides, losses) : []), ...doubtsOf(removal)];
  const consequences = {
    backends: recoveriesOf(sides, losses),
    requirements: brokenRequirements(result),
    drain: blockedDrains(moved.snapshot, losses),
  };
  const quietState = unknown.length > 0 ? 'unknown' : 'unaffected';

  return {
    ...result,
    whatIf: {
      without: named.map(lossText),
      state:
        harmed.writes[0]?.result ??
        impactOfRemoval(removal) ??
        (losesCalls ? 'unchecked' : quietState),
      message: sentences(
        removal?.message,
        changes && describeVersion(changes, losesCalls),
        losses.length > 0 && describeLosses(losses, harmed, sides, unknown.length > 0),
        describeConsequences(consequences),
      ),
      writes: harmed.writes,
      ...consequences,
      kubernetes: changes,
      version: removal,
      unknown: unknown.map(({ reason }) => reason),
      ...(unknown.length > 0 &&
        unknown.every(({ unrecorded }) => unrecorded) && { unrecorded: true }),
    },
  };
}
