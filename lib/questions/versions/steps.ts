// The steps that remove a version, in an order in which none does harm.
import type { Guard } from '@/lib/analysis/admission/guards';
import { failingShare } from '@/lib/analysis/calls/state';
import { cellsIn, entriesOf, isCall, isEnforced } from '@/lib/analysis/coverage/coverage';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { whoRevertsField } from '@/lib/analysis/fixes/remedies';
import { summarizeOutcome } from '@/lib/analysis/outcome/describe';
import { outcomeOf } from '@/lib/analysis/outcome/outcome';
import { capitalize, listOf, sentences } from '@/lib/base/words';
import { backendName, type Policy, type Snapshot } from '@/lib/model/snapshot/snapshot';
import * as commands from './commands';
import type { MissingRules, Move } from './named-only';

export interface RemovalStep {
  readonly id:
    | 'clients'
    | 'rules'
    | 'params'
    | 'wait'
    | 'storage'
    | 'rewrite'
    | 'unserve'
    | 'managed-fields'
    | 'remove';
  readonly title: string;
  readonly detail: string;
  readonly ifSkipped?: string;
  readonly commands: readonly commands.StepCommand[];
}

/** What stands between a cluster and a move. */
export interface Situation extends Move {
  readonly isServed: boolean;
  readonly isStorage: boolean;
  /** Unset where status.storedVersions was not read. */
  readonly isStored?: boolean;
  readonly isMigrating: boolean;
  readonly missingRules: readonly MissingRules[];
  readonly paramReaders: readonly Policy[];
}

/** What a rewrite of every object goes through. */
export function describeRewrites(
  snapshot: Snapshot,
  { api, successor, missingRules }: Situation,
): string {
  const cell = cellsIn(snapshot, api).find(
    ({ target, operation }) =>
      target.version === successor && !target.subresource && operation === 'UPDATE',
  );
  const getsRules = ({ criteria }: Guard): boolean =>
    missingRules.some(({ owner }) => criteria.includes(owner.criteria));
  const guards = (cell ? entriesOf(cell) : []).filter(
    (entry) =>
      isEnforced(entry) && (isCall(entry) || (entry.role === 'bypassed' && getsRules(entry.guard))),
  );
  const passed = [
    ...(api.conversion ? [`the conversion webhook ${backendName(api.conversion)}`] : []),
    ...guards.map(({ guard }) => (guard.binding ? `policy ${guard.name}` : guard.name)),
  ];
  const outcome = cell && summarizeOutcome(outcomeOf(snapshot, cell));
  const isConversionDown = api.conversion && failingShare(snapshot, api);
  return sentences(
    passed.length > 0 && `The rewrites must pass ${listOf(passed, 6)}.`,
    outcome?.result === 'refused'
      ? `They would fail now. ${outcome.message}`
      : isConversionDown && 'Conversion is failing now.',
  );
}

function rulesStep(
  { snapshot, kubectl }: FixContext,
  { version, successor }: Move,
  missing: MissingRules,
): RemovalStep {
  const { subject, criteria, name } = missing.owner;
  const isExclusion = missing.list === 'excludeRules';
  const why =
    criteria.matchPolicy === 'Exact'
      ? 'they skip it now, and will reach it'
      : `they will no longer be converted to ${version}`;
  const readiness =
    'webhook' in subject
      ? `First make sure that its backend can read ${successor} objects at this path: ${why}. ${whoRevertsField(snapshot, subject, 'rules')}`
      : `First make sure that its expressions hold for ${successor} objects: ${why}.`;
  return {
    id: 'rules',
    title: `Add ${successor} to the ${isExclusion ? 'exclusions' : 'rules'} of ${name}`,
    detail: isExclusion ? 'That excludes no request that is not excluded now.' : readiness,
    ifSkipped: isExclusion
      ? `${capitalize(name)} starts to apply to the requests that it excludes now.`
      : `Writes skip ${name}, with no error.`,
    commands: [commands.addRules(kubectl, missing)],
  };
}

function referenceSteps(context: FixContext, situation: Situation): RemovalStep[] {
  const { api, version, successor, isServed, missingRules, paramReaders } = situation;
  const clients: RemovalStep = {
    id: 'clients',
    title: `Move every client to ${successor}`,
    detail: `That includes controllers, manifests, Helm releases and ownerReferences that name ${api.group}/${version}. The command shows one API server's totals since it started. Run it against each, twice: no total may grow, and no watch may be open. Only an audit log shows who the clients are: give it to hookscope audit-log.`,
    ifSkipped: 'Their requests fail with 404.',
    commands: [commands.findRequests(context.kubectl, situation)],
  };
  return [
    ...(isServed ? [clients] : []),
    ...missingRules.map((missing) => rulesStep(context, situation, missing)),
    ...paramReaders.map((policy): RemovalStep => ({
      id: 'params',
      title: `Read the parameters of policy ${policy.name} through ${successor}`,
      detail: `First make sure that its expressions hold for ${successor} parameters.`,
      ifSkipped: `The policy cannot be evaluated, at the latest once an API server restarts, and ${policy.failurePolicy === 'Fail' ? 'refuses what it matches' : 'is skipped'}.`,
      commands: [commands.moveParams(context.kubectl, policy, situation)],
    })),
  ];
}

function storageSteps({ snapshot, kubectl }: FixContext, situation: Situation): RemovalStep[] {
  const { api, version, successor, isStorage, isStored, isMigrating } = situation;
  const storage = api.versions.find((each) => each.storage && !isStorage)?.name ?? successor;
  const steps: (RemovalStep | false)[] = [
    isMigrating && {
      id: 'wait',
      title: 'Wait for the migration that is running',
      detail: 'A change to the CRD in the meantime can make it fail.',
      commands: [commands.awaitMigration(kubectl, situation)],
    },
    isStorage && {
      id: 'storage',
      title: `Make ${successor} the storage version`,
      detail: sentences(
        'The pause lets every API server notice, before any object is rewritten.',
        !api.conversion &&
          `There is no conversion webhook, so a field that ${successor} lacks is lost when an object is next written.`,
      ),
      ifSkipped: `Objects are written as ${version} again, so the next step fails.`,
      commands: [commands.moveStorage(kubectl, situation)],
    },
    (isStorage || isStored !== false) && {
      id: 'rewrite',
      title: `Rewrite every object, and only then drop ${version} from status.storedVersions`,
      detail: sentences(
        `An empty patch stores an object as ${storage}, although kubectl may say "no change".`,
        describeRewrites(snapshot, situation),
        'An object that predates a rule may be refused. The list then stays as it is: correct that object, and run this again.',
      ),
      ifSkipped: `The API server refuses the removal. If the list is trimmed without the rewrite, objects stored as ${version} cannot be read afterwards, and nor can their lists.`,
      commands: [commands.rewriteThenTrim(kubectl, situation, storage)],
    },
  ];
  return steps.filter((step) => step !== false);
}

export function removalSteps(context: FixContext, situation: Situation): RemovalStep[] {
  const { kubectl } = context;
  const { api, version, isServed } = situation;
  const keepsConversion = api.conversion && api.versions.length === 2;
  const unserve: RemovalStep = {
    id: 'unserve',
    title: `Stop serving ${version}`,
    detail: 'A client that was missed now fails, and this can still be undone at once.',
    ifSkipped:
      'The last step refuses to run: a client could still put the version back into managedFields.',
    commands: [commands.stopServing(kubectl, situation)],
  };
  return [
    ...referenceSteps(context, situation),
    ...storageSteps(context, situation),
    ...(isServed ? [unserve] : []),
    {
      id: 'managed-fields',
      title: `Find the objects whose managedFields name ${version}, and correct them`,
      detail:
        'A migration does not clean them. The first command lists them, and the second gives those entries the new apiVersion. A field that was renamed between the versions loses its owner. Both need jq.',
      ifSkipped:
        'Server-side apply fails on those objects: "request to convert CR to an invalid group/version".',
      commands: [
        commands.findManagedFields(kubectl, situation),
        commands.moveManagedFields(kubectl, situation),
      ],
    },
    {
      id: 'remove',
      title: `Remove ${version} from the CRD`,
      detail: sentences(
        'Make the same changes in the chart or operator that installs it, or they will be put back.',
        keepsConversion &&
          'To drop the conversion webhook too, remove spec.conversion by a patch: server-side apply is refused while an injector owns its caBundle.',
      ),
      commands: [commands.removeVersion(context, situation)],
    },
  ];
}
