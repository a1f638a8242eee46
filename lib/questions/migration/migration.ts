// A webhook beside the policy that is to replace it: what only one of them has.
// What the backend's code and the policy's validations check is not compared.

import { policyGuards, type PolicyGuard } from '@/lib/analysis/admission/guards';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import {
  describeSelector,
  requirementsOf,
  selectsEverything,
} from '@/lib/analysis/admission/labels';
import { describeCallState } from '@/lib/analysis/calls/describe';
import { callStateOf } from '@/lib/analysis/calls/state';
import { namespacesOf, selectedNamespaces } from '@/lib/analysis/coverage/blast-radius';
import { cellsCalling, type Cell } from '@/lib/analysis/coverage/coverage';
import { policyReachOf, type PolicyReach } from '@/lib/analysis/coverage/policy-reach';
import { canMissAll } from '@/lib/analysis/requirements/selector-solver';
import { groupBy, unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import {
  describeEnforcement,
  describeParamDependence,
  enforcementOf,
} from '@/lib/model/snapshot/enforcement';
import type { LabelSelector } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  type Criteria,
  type Policy,
  type Rule,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

export interface OnlyIn {
  readonly webhook: readonly string[];
  readonly policy: readonly string[];
}

export interface Migration {
  /** How many cells both reach. */
  readonly shared: number;
  readonly resources: OnlyIn;
  /** Of the resources that both reach, with the versions where only some differ. */
  readonly operations: OnlyIn;
  /** Unset when the namespaces have not all been read. */
  readonly namespaces?: OnlyIn;
  readonly enforcement: OnlyIn;
  /** Selectors, conditions and object names that narrow only one of them. */
  readonly limits: OnlyIn;
}

/** Cells that the webhook reaches, and the policy through the same bindings. */
interface SharedRequests {
  readonly cells: readonly Cell[];
  readonly guards: readonly PolicyGuard[];
  /** Says which requests these are, unless they are all that are shared. */
  readonly suffix: string;
}

const NAMED_NAMESPACES = 12;

const resourceOf = ({ target }: Cell): string => resourcePath(target);

function without<T>(items: readonly T[], others: readonly T[]): T[] {
  const excluded = new Set(others);
  return unique(items).filter((item) => !excluded.has(item));
}

function differences(ofWebhook: readonly string[], ofPolicy: readonly string[]): OnlyIn {
  return { webhook: without(ofWebhook, ofPolicy), policy: without(ofPolicy, ofWebhook) };
}

function namespacesOfAny(snapshot: Snapshot, guards: readonly PolicyGuard[]): string[] {
  return guards.flatMap((guard) => [...namespacesOf(snapshot, guard)]);
}

function operationsOnlyIn(cells: readonly Cell[], others: readonly Cell[]): string[] {
  const othersByResource = groupBy(others, resourceOf);
  return [...groupBy(without(cells, others), resourceOf)].flatMap(([resource, own]) => {
    const theirs = othersByResource.get(resource);
    if (!theirs) return [];
    const operations = [...groupBy(own, ({ operation }) => operation)].map(([operation, alike]) => {
      const hasOtherVersion = theirs.some((cell) => cell.operation === operation);
      const versions = listOf(alike.map(({ target }) => target.version));
      return hasOtherVersion ? `${operation} in ${versions}` : operation;
    });
    return `${resource}: ${operations.join(', ')}`;
  });
}

function groupShared(shared: readonly PolicyReach[]): SharedRequests[] {
  const groups = groupBy(shared, ({ cell, guards }) =>
    JSON.stringify([cell.target.api.namespaced, guards.map(({ binding }) => binding.name)]),
  );
  return [...groups.values()].map((group) => {
    const cells = group.map(({ cell }) => cell);
    const requests = cells.map((cell) => `${cell.operation} ${resourceOf(cell)}`);
    return {
      cells,
      guards: group[0].guards,
      suffix: groups.size > 1 ? ` (for ${listOf(requests, 3)})` : '',
    };
  });
}

function isNamespaced({ cells }: SharedRequests): boolean {
  return cells.some(({ target }) => target.api.namespaced);
}

function compareNamespaces(
  snapshot: Snapshot,
  webhook: Webhook,
  groups: readonly SharedRequests[],
): OnlyIn {
  const ofWebhook = selectedNamespaces(snapshot, webhook);
  const describe = (side: keyof OnlyIn): string[] =>
    groups.filter(isNamespaced).flatMap(({ guards, suffix }) => {
      const names = differences(ofWebhook, namespacesOfAny(snapshot, guards))[side];
      return names.length > 0 ? listOf(names, NAMED_NAMESPACES) + suffix : [];
    });
  return { webhook: describe('webhook'), policy: describe('policy') };
}

/** Whether a request that the webhook and `lenient` both take can miss all of `denying`, by its labels. */
function mayMissByLabels(
  webhook: Webhook,
  lenient: PolicyGuard,
  denying: readonly PolicyGuard[],
): boolean {
  const within = [webhook, lenient].flatMap(({ objectSelector }) => requirementsOf(objectSelector));
  const terms = denying.map(({ objectSelector }) => requirementsOf(objectSelector));
  return canMissAll(terms, within) !== false;
}

/** Where the webhook can refuse a request that the policy sees, and lets through. */
function unenforced(snapshot: Snapshot, webhook: Webhook, group: SharedRequests): string[] {
  const denying = group.guards.filter(({ enforces }) => enforces);
  const lenient = without(group.guards, denying);
  if (lenient.length === 0) return [];
  const reasons = listOf(
    lenient.map(
      ({ subject, binding }) =>
        `binding ${binding.name} is ${describeEnforcement(enforcementOf(subject, binding))}`,
    ),
  );
  const canRefuse = (what: string): string =>
    `Can refuse ${what}${group.suffix}, while ${reasons}.`;
  if (denying.length === 0) return [canRefuse('requests')];

  const narrowed = denying.filter(({ binding }) => !selectsEverything(binding.objectSelector));
  const selectors = narrowed.map(({ binding }) => describeSelector(binding.objectSelector));
  const byLabels = (where: string): string =>
    canRefuse(`objects that do not match ${selectors.join(' or ')}${where}`);
  const misses = (taking: readonly PolicyGuard[], among: readonly PolicyGuard[]): boolean =>
    taking.some((guard) => mayMissByLabels(webhook, guard, among));
  if (!isNamespaced(group)) return misses(lenient, denying) ? [byLabels('')] : [];
  if (!provesAbsence(snapshot, 'namespaces')) {
    return [
      ...(misses(lenient, denying) ? [byLabels('')] : []),
      `May be alone in refusing requests in some namespaces${group.suffix}, as ${reasons}.`,
    ];
  }

  const selecting = (guards: readonly PolicyGuard[], name: string): PolicyGuard[] =>
    guards.filter((guard) => namespacesOf(snapshot, guard).has(name));
  const open = selectedNamespaces(snapshot, webhook).filter((name) =>
    misses(selecting(lenient, name), selecting(denying, name)),
  );
  const wholly = open.filter((name) => selecting(denying, name).length === 0);
  const partly = without(open, wholly);
  return [
    ...(wholly.length > 0 ? [canRefuse(`requests in ${listOf(wholly, NAMED_NAMESPACES)}`)] : []),
    ...(partly.length > 0 ? [byLabels(` in ${listOf(partly, NAMED_NAMESPACES)}`)] : []),
  ];
}

/** What the policy's parameters decide, and no webhook's outcome depends on. */
function parameterEffects(
  snapshot: Snapshot,
  policy: Policy,
  groups: readonly SharedRequests[],
): string[] {
  const { lacksParamKind, refuses } = callStateOf(snapshot, policy);
  if (lacksParamKind) {
    const effect = refuses ? 'Refuses every request that it matches.' : 'Is skipped.';
    return [`${effect} ${describeCallState(snapshot, policy)}`];
  }
  const guards = unique(groups.flatMap((group) => group.guards));
  return guards.flatMap(({ binding }) => describeParamDependence(policy, binding) ?? []);
}

function powersOf({ type, failurePolicy }: Webhook | Policy, isEnforcing: boolean): string[] {
  return [
    type === 'mutating' ? 'Can change the object.' : 'Sees the object after every mutation.',
    ...(isEnforcing && failurePolicy === 'Fail' ? ['Refuses requests when it fails.'] : []),
  ];
}

function limitsOf({
  namespaceSelector,
  objectSelector,
  rules,
  excludeRules = [],
}: Criteria): string[] {
  const terms = (field: string, selector: LabelSelector): string[] =>
    requirementsOf(selector).map(
      (term) => `${field} ${describeSelector({ matchExpressions: [term] })}`,
    );
  const names = (lead: string, some: readonly Rule[]): string[] =>
    some.flatMap(({ resources, resourceNames = [] }) =>
      resourceNames.length > 0 ? `${lead} ${listOf(resources)} named ${listOf(resourceNames)}` : [],
    );
  return [
    ...terms('namespaceSelector', namespaceSelector),
    ...terms('objectSelector', objectSelector),
    ...names('only', rules),
    ...names('not', excludeRules),
  ];
}

function compareLimits(webhook: Webhook, policy: Policy): OnlyIn {
  const ownLimits = (subject: Webhook | Policy): string[] => [
    ...limitsOf(subject),
    ...subject.matchConditions.map(({ expression }) => `matchCondition ${expression.trim()}`),
  ];
  const ofBindings = policy.bindings.flatMap((binding) =>
    limitsOf(binding).map((limit) =>
      policy.bindings.length > 1 ? `${limit} (binding ${binding.name})` : limit,
    ),
  );
  return differences(ownLimits(webhook), [...ownLimits(policy), ...ofBindings]);
}

export function migrationOf(snapshot: Snapshot, webhook: Webhook, policy: Policy): Migration {
  const reach = policyReachOf(snapshot, policy);
  const ofWebhook = cellsCalling(snapshot, webhook);
  const ofPolicy = reach.map(({ cell }) => cell);
  const called = new Set(ofWebhook);
  const shared = reach.filter(({ cell }) => called.has(cell));
  const groups = groupShared(shared);
  const isEnforcing = policyGuards(policy).some(({ enforces }) => enforces);
  const powers = differences(powersOf(webhook, true), powersOf(policy, isEnforcing));
  return {
    shared: shared.length,
    resources: differences(ofWebhook.map(resourceOf), ofPolicy.map(resourceOf)),
    operations: {
      webhook: operationsOnlyIn(ofWebhook, ofPolicy),
      policy: operationsOnlyIn(ofPolicy, ofWebhook),
    },
    namespaces: provesAbsence(snapshot, 'namespaces')
      ? compareNamespaces(snapshot, webhook, groups)
      : undefined,
    enforcement: {
      webhook: [
        ...groups.flatMap((group) => unenforced(snapshot, webhook, group)),
        ...powers.webhook,
      ],
      policy: [...parameterEffects(snapshot, policy, groups), ...powers.policy],
    },
    limits: compareLimits(webhook, policy),
  };
}
