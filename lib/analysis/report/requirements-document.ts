import type { Guard } from '@/lib/analysis/admission/guards';
import { describeSelector } from '@/lib/analysis/admission/labels';
import { describeCallState } from '@/lib/analysis/calls/describe';
import { callStateOf } from '@/lib/analysis/calls/state';
import { requirementUnmet } from '@/lib/analysis/checks/requirements/requirement-unmet';
import { EVERYDAY_RESOURCES } from '@/lib/analysis/outcome/affected';
import { enforcementNow } from '@/lib/analysis/outcome/misconfigured-policies';
import { bypassesOf, type Bypass } from '@/lib/analysis/requirements/bypasses';
import { judgeRequirements } from '@/lib/analysis/requirements/judge';
import type { Judgement, RequirementGap } from '@/lib/analysis/requirements/judgement';
import { notesOn } from '@/lib/analysis/requirements/notes';
import { didYouMean } from '@/lib/analysis/requirements/required-cells';
import { suggestRequirements } from '@/lib/analysis/requirements/suggest';
import { unique } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import { nearMatches } from '@/lib/base/words';
import type { Requirement } from '@/lib/model/config/config';
import type { FailurePolicy } from '@/lib/model/inputs/kubernetes';
import { links } from '@/lib/model/links/links';
import { requireInputs } from '@/lib/model/snapshot/input-messages';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { envelopeOf, linkTo, type Analysis, type Envelope, type Settings } from './analysis';
import { auditOf, type Finding } from './findings';

export interface ReportedGuard {
  readonly kind: 'webhook' | 'policy';
  readonly name: string;
  readonly configuration?: string;
  readonly binding?: string;
  readonly failurePolicy: FailurePolicy;
  /** In the syntax of `kubectl --selector`. Empty for every namespace. */
  readonly namespaceSelector: string;
  /** False for one that only comes nearest to guarding. */
  readonly enforces: boolean;
  /** Set while its calls fail: why, and what that does to requests. */
  readonly failing?: string;
}

export interface RequirementResult extends Omit<Requirement, 'exemptions'> {
  readonly state: Judgement['state'];
  readonly link: string;
  /** The id of its finding, while it is unmet. */
  readonly finding?: string;
  readonly accepted?: Finding['accepted'];
  readonly gaps: readonly RequirementGap[];
  /** Mistakes in the requirement, such as a misspelt resource. */
  readonly errors: readonly string[];
  readonly notEvaluated: readonly string[];
  /** What to tidy up. */
  readonly notes: readonly string[];
  readonly namespaces: Judgement['namespaces'];
  readonly guards: readonly ReportedGuard[];
  readonly waysRound: readonly Bypass[];
}

export interface RequirementsDocument extends Envelope, Pick<Settings, 'configError'> {
  /** The names of the requirements whose `clusters` leave this one out. */
  readonly otherClusters?: readonly string[];
  readonly requirements: readonly RequirementResult[];
}

function describeTrouble(snapshot: Snapshot, guard: Guard): string | undefined {
  const { subject, name } = guard;
  const { share, refuses } = callStateOf(snapshot, subject);
  if (!share || (guard.binding && !enforcementNow(snapshot, guard).misconfigured)) return undefined;
  const trouble = guard.binding
    ? `Policy ${name} cannot be evaluated now, so its`
    : `${share === 'all' ? 'Calls' : 'Some calls'} to ${name} are failing now, so those`;
  return `${trouble} requests ${refuses ? 'are refused' : 'pass unchecked'}. ${describeCallState(snapshot, subject)}`;
}

function reportedGuard(snapshot: Snapshot, guard: Guard, enforces: boolean): ReportedGuard {
  const common = {
    name: guard.name,
    failurePolicy: guard.subject.failurePolicy,
    namespaceSelector: describeSelector(guard.namespaceSelector),
    enforces,
    failing: describeTrouble(snapshot, guard),
  };
  return guard.binding
    ? { kind: 'policy', binding: guard.binding.name, ...common }
    : { kind: 'webhook', configuration: guard.subject.configuration, ...common };
}

function resultOf(analysis: Analysis, judgement: Judgement): RequirementResult {
  const { snapshot } = analysis;
  const { requirement, state, gaps, mistakes, unjudged, namespaces, guards, nearest } = judgement;
  const { exemptions, ...asWritten } = requirement;
  const finding = auditOf(analysis).findings.find(
    ({ id }) => id === `${requirementUnmet.id}:${requirement.name}`,
  );
  const bypasses = bypassesOf(snapshot, judgement);
  return {
    ...asWritten,
    state,
    link: linkTo(analysis, links.requirement(requirement.name)),
    finding: finding?.id,
    accepted: finding?.accepted,
    gaps,
    errors: mistakes.map(({ reason }) => reason),
    notEvaluated: unjudged.map(({ reason }) => reason),
    notes: notesOn(snapshot, requirement, bypasses),
    namespaces,
    guards: unique([...guards, ...nearest]).map((guard) =>
      reportedGuard(snapshot, guard, guards.includes(guard)),
    ),
    waysRound: bypasses,
  };
}

export const requirementsDocument = memoize((analysis: Analysis): RequirementsDocument => {
  const { snapshot, config, settings } = analysis;
  const elsewhere = settings.config.requirements.filter(
    (each) => !config.requirements.includes(each),
  );
  return {
    ...envelopeOf(snapshot),
    configError: settings.configError,
    otherClusters: elsewhere.length > 0 ? elsewhere.map(({ name }) => name) : undefined,
    requirements: judgeRequirements(snapshot, config.requirements).map((each) =>
      resultOf(analysis, each),
    ),
  };
});

/** The document as if only one requirement existed. */
export function onlyRequirement(
  document: RequirementsDocument,
  name: string,
): RequirementsDocument {
  const requirements = document.requirements.filter((each) => each.name === name);
  if (requirements.length > 0) return { ...document, requirements };
  const names = document.requirements.map((each) => each.name);
  const similar = didYouMean(nearMatches(name, names));
  throw new UserError(`There is no requirement "${name}".${similar}`, 'not-found');
}

/** Throws where too little is known, since an empty suggestion would say that nothing is guarded. */
export function suggestionFor({ snapshot }: Analysis): Requirement[] {
  if (!snapshot.complete) {
    throw new UserError(
      'Partial manifests do not show what holds today. Use a live cluster, or --complete.',
    );
  }
  requireInputs(snapshot, [...API_INPUTS, 'validatingwebhookconfigurations', 'namespaces']);
  return suggestRequirements(snapshot, EVERYDAY_RESOURCES);
}
