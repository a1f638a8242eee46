// Sorts the rules that match nothing into mistakes and rules for APIs that are just not installed.
import { distance } from 'fastest-levenshtein';
import { isExemptFromPolicies, webhookExemption } from '@/lib/analysis/admission/exemptions';
import {
  versionedResourcesOf,
  type VersionedResource,
} from '@/lib/analysis/admission/versioned-resource';
import {
  allows,
  explainMiss,
  matchesResource,
  matchRules,
  splitResource,
} from '@/lib/analysis/admission/rules';
import { derived } from '@/lib/base/derived';
import { listOf } from '@/lib/base/words';
import { configurationFor, lookup } from '@/lib/model/snapshot/lookup';
import { LIFETIMES, NEWEST_RELEASE } from '@/lib/model/snapshot/releases';
import {
  resourceName,
  type ApiResource,
  type Configuration,
  type Criteria,
  type Policy,
  type Rule,
  type Snapshot,
} from '@/lib/model/snapshot/snapshot';
import { ruleOwnersOf, type RuleOwner } from './rule-owners';

interface Mistake {
  readonly explanation: string;
  /** The resource that the author probably had in mind. */
  readonly meant?: ApiResource;
  /** It names what it means, but that is exempt from admission. */
  readonly isExempt?: true;
}

export interface DeadRule {
  readonly owner: RuleOwner;
  readonly rule: Rule;
  readonly index: number;
  /** Unset when the rule is for something that is simply absent. */
  readonly mistake?: Mistake;
}

interface Reached {
  readonly groups: ReadonlySet<string>;
  readonly resources: ReadonlySet<string>;
}

function resourcesAt(snapshot: Snapshot, group: string, plural: string): readonly ApiResource[] {
  if (group === '*' && plural === '*') return snapshot.resources;
  if (group === '*') return lookup(snapshot).resourcesByPlural.get(plural) ?? [];
  if (plural === '*') return lookup(snapshot).resourcesByGroup.get(group) ?? [];
  const api = lookup(snapshot).resources.get(resourceName(plural, group));
  return api ? [api] : [];
}

function namesIn({ apiGroups, resources }: Rule): { group: string; plural: string }[] {
  return apiGroups.flatMap((group) =>
    resources.map((entry) => ({ group, plural: splitResource(entry).resource })),
  );
}

function matchesSomething(
  snapshot: Snapshot,
  { matchPolicy }: Criteria,
  rule: Rule,
  group: string,
  plural: string,
  counts: (target: VersionedResource) => boolean = () => true,
): boolean {
  const matches = (target: VersionedResource): boolean =>
    counts(target) &&
    target.operations.some((operation) => {
      const match = matchRules([rule], target, operation);
      return match && (!match.converted || matchPolicy === 'Equivalent');
    });
  return resourcesAt(snapshot, group, plural).some((api) =>
    versionedResourcesOf(snapshot, api).some(matches),
  );
}

/** The resource exists, so the fault lies in another field of the rule. */
function mismatchWith(snapshot: Snapshot, rule: Rule, api: ApiResource): string {
  const targets = versionedResourcesOf(snapshot, api);
  if (targets.length === 0) return `${api.name} serves no version.`;
  const named = targets.filter((target) => matchesResource(rule, target));
  const [target] = named;
  if (!target) return `${api.name} has no such subresource.`;

  const operation = target.operations.find((each) => allows(rule.operations, each));
  if (!operation) {
    const seen = listOf(target.operations);
    return seen
      ? `Admission sees it only as ${seen}, not ${listOf(rule.operations)}.`
      : 'It is read-only, and webhooks are never called for reads.';
  }
  if (explainMiss([rule], target, operation).reason === 'scope') {
    return `Its scope is ${rule.scope}, but ${api.name} is ${api.namespaced ? 'namespaced' : 'cluster-scoped'}.`;
  }
  return `That version is not served. Did you mean ${listOf(named.map(({ version }) => version))}?`;
}

function isNearMiss(written: string, api: ApiResource): boolean {
  const name = written.toLowerCase();
  const spellings = [
    api.plural,
    api.singular,
    api.kind.toLowerCase(),
    `${api.singular}s`,
    `${api.singular}es`,
  ];
  const typos = name.length >= 12 ? 2 : 1;
  return (
    spellings.includes(name) || api.shortNames.includes(name) || distance(name, api.plural) <= typos
  );
}

function isRelatedGroup(written: string, { group, origin }: ApiResource): boolean {
  if (origin === 'built-in' && ['core', 'v1', 'extensions'].includes(written)) return true;
  // An apiVersion where a group belongs, such as apps/v1.
  if (written.startsWith(`${group}/`)) return true;
  const [ours, theirs] = [written.split('.'), group.split('.')];
  const agree = (start: number, end?: number): boolean =>
    ours.slice(start, end).join() === theirs.slice(start, end).join();
  return ours.length > 1 && (agree(-2) || agree(0, -1));
}

/** The installed groups and resources that a configuration's or a policy's live rules name. */
const reachedBy = derived((snapshot: Snapshot, source: Configuration | Policy): Reached => {
  const all: readonly Criteria[] = 'webhooks' in source ? source.webhooks : [source];
  const names = all.flatMap((criteria) =>
    criteria.rules.flatMap((rule) =>
      namesIn(rule).filter(({ group, plural }) =>
        matchesSomething(snapshot, criteria, rule, group, plural),
      ),
    ),
  );
  return {
    groups: new Set(names.map(({ group }) => group)),
    resources: new Set(names.map(({ group, plural }) => resourceName(plural, group))),
  };
});

function didYouMean(meant: ApiResource): Mistake {
  const hint = meant.group ? '' : ' in the core group, written ""';
  return { explanation: `Did you mean ${meant.name}${hint}?`, meant };
}

/** A built-in API that another release has, or that a cluster may turn on, is no typo. */
function isOptionalBuiltIn(snapshot: Snapshot, rule: Rule, group: string, plural: string): boolean {
  const isServed = resourcesAt(snapshot, group, plural).length > 0;
  // Where the resource is served, another version of it is in doubt only if the release is unknown.
  if (isServed && snapshot.minorVersion !== undefined) return false;
  return LIFETIMES.some(
    (api) =>
      api.group === group &&
      api.name === plural &&
      (!isServed ||
        (api.version !== 'v1' &&
          rule.apiVersions.includes(api.version) &&
          api.removed > NEWEST_RELEASE)),
  );
}

function mistakeIn(
  snapshot: Snapshot,
  { subject, name }: RuleOwner,
  rule: Rule,
  group: string,
  plural: string,
): Mistake | undefined {
  if (isOptionalBuiltIn(snapshot, rule, group, plural)) return undefined;
  const [existing] = resourcesAt(snapshot, group, plural);
  if (existing) return { explanation: mismatchWith(snapshot, rule, existing), meant: existing };

  const reached = reachedBy(
    snapshot,
    'webhook' in subject ? configurationFor(snapshot, subject) : subject,
  );
  const inGroup = resourcesAt(snapshot, group, '*');
  if (inGroup.length === 0) {
    const related = (lookup(snapshot).resourcesByPlural.get(plural) ?? []).find((api) =>
      isRelatedGroup(group, api),
    );
    // Rancher has a webhook for the clusters of each of two groups, and may install only one.
    const knowsBoth =
      related && reached.resources.has(related.name) && name.endsWith(`.${plural}.${group}`);
    return related && !knowsBoth ? didYouMean(related) : undefined;
  }

  const meant = inGroup.find((api) => isNearMiss(plural, api));
  if (meant) return didYouMean(meant);
  // Several projects may share a group, so a missing plural is suspect only in a group that the configuration serves.
  if (group === '*' || !reached.groups.has(group)) return undefined;
  return { explanation: `${group || 'The core group'} is installed, but has no ${plural}.` };
}

function isAlive(
  snapshot: Snapshot,
  { criteria }: RuleOwner,
  rule: Rule,
  counts?: (target: VersionedResource) => boolean,
): boolean {
  return namesIn(rule).some(
    ({ group, plural }) =>
      snapshot.unlistedGroups.includes(group) ||
      matchesSomething(snapshot, criteria, rule, group, plural, counts),
  );
}

function deadRulesIn(snapshot: Snapshot, owner: RuleOwner): DeadRule[] {
  const { subject, criteria } = owner;
  const isAdmitted = (target: VersionedResource): boolean =>
    'webhook' in subject ? !webhookExemption(target, snapshot) : !isExemptFromPolicies(target);
  const idle = criteria.rules
    .map((rule, index) => ({ owner, rule, index }))
    .filter(({ rule }) => !isAlive(snapshot, owner, rule, isAdmitted));
  const dead = idle.filter(({ rule }) => !isAlive(snapshot, owner, rule));
  // One rule for exempt resources among others is harmless, and many projects have one.
  if (dead.length === 0 && idle.length === criteria.rules.length) {
    const explanation = `The API server never sends these requests to ${'webhook' in subject ? 'webhooks' : 'policies'}.`;
    return idle.map((each) => ({ ...each, mistake: { explanation, isExempt: true } }));
  }
  return dead.map((each) => {
    const [mistake] = namesIn(each.rule).flatMap(
      ({ group, plural }) => mistakeIn(snapshot, owner, each.rule, group, plural) ?? [],
    );
    return { ...each, mistake };
  });
}

export const deadRulesOf = derived((snapshot: Snapshot): readonly DeadRule[] =>
  ruleOwnersOf(snapshot).flatMap((owner) => deadRulesIn(snapshot, owner)),
);

export function describeRule({ apiGroups, apiVersions, resources }: Rule): string {
  return `${listOf(resources)} in ${listOf(apiGroups.map((group) => group || 'core'))} ${listOf(apiVersions)}`;
}
