// Asks the matcher about a guard's rules, selectors and conditions one by one, to list every bypass.
import { describeGuard, type Guard } from '@/lib/analysis/admission/guards';
import { requirementsOf, selects } from '@/lib/analysis/admission/labels';
import type { AdmissionRequest } from '@/lib/analysis/admission/request';
import {
  matchNamespaceSelector,
  matchObjectSelector,
  namespaceLabels,
} from '@/lib/analysis/admission/selectors';
import type { RuleMatch, Verdict } from '@/lib/analysis/admission/verdict';
import { describeCallState } from '@/lib/analysis/calls/describe';
import { callStateOf } from '@/lib/analysis/calls/state';
import { listOf } from '@/lib/base/words';
import type { Requirement } from '@/lib/model/config/config';
import { NAMESPACE_NAME_LABEL } from '@/lib/model/inputs/kubernetes';
import { enforcementOf } from '@/lib/model/snapshot/enforcement';
import type { LabelRequirement, LabelSelector } from '@/lib/model/snapshot/objects';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Weakness } from './judgement';
import { conditionTerm } from './selector-solver';
import { matchGuardCondition, matchGuardRules } from './validators';

type Part = Omit<Weakness, 'guard'>;

function ruleWeakness(name: string, { outcome, reason, message }: Verdict): Part | undefined {
  if (outcome === 'called') return undefined;
  if (reason === 'exact-version') {
    return {
      reason,
      message: `Requests in this version skip ${name}. ${message}`,
      fix: `Set matchPolicy to Equivalent on ${name}.`,
    };
  }
  return {
    reason: 'unguarded',
    message: `The rules of ${name} leave these requests out. ${message}`,
    fix: `Widen the rules of ${name}, or add a validator.`,
  };
}

function describeMiss({ key, operator, values = [] }: LabelRequirement): string {
  const label = values.length > 0 ? values.map((value) => `${key}=${value}`).join(' or ') : key;
  return `${operator === 'In' || operator === 'Exists' ? 'without' : 'with'} the label ${label}`;
}

function labelWeakness(name: string, term: LabelRequirement, field: 'object' | 'namespace'): Part {
  return {
    reason: `${field}-selector`,
    message: `${field === 'object' ? 'Objects' : 'Namespaces'} ${describeMiss(term)} skip ${name}.`,
    fix:
      term.key === NAMESPACE_NAME_LABEL
        ? `Widen the ${field}Selector of ${name}, or exempt the namespaces.`
        : `Take ${term.key} out of the ${field}Selector of ${name}, or exempt the label.`,
    unless: term,
    ...(term.key !== NAMESPACE_NAME_LABEL && { exemption: { kind: 'label', name: term.key } }),
  };
}

function namespaceWeaknesses(
  name: string,
  selector: LabelSelector,
  request: AdmissionRequest,
  snapshot: Snapshot,
): Part[] {
  const verdict = matchNamespaceSelector(selector, request, snapshot);
  if (!verdict) return [];
  // Undecided for a Namespace that is being written: the writer picks the labels that are tested.
  if (verdict.outcome === 'undecided') {
    return requirementsOf(selector).map((term) => labelWeakness(name, term, 'namespace'));
  }
  const labels = namespaceLabels(snapshot, request);
  const unmet = requirementsOf(selector).filter(
    (term) => selects({ matchExpressions: [term] }, labels) === false,
  );
  const which = unmet.map((term) =>
    term.key === NAMESPACE_NAME_LABEL ? 'that are left out by name' : describeMiss(term),
  );
  return [
    {
      reason: 'namespace-selector',
      message: `Namespaces ${listOf(which)} skip ${name}.`,
      fix: `Change their labels or the namespaceSelector of ${name}, or exempt them.`,
    },
  ];
}

function objectWeaknesses(
  name: string,
  selector: LabelSelector,
  request: AdmissionRequest,
): Part[] {
  if (request.operation === 'CONNECT' && matchObjectSelector(selector, request)) {
    return [
      {
        reason: 'object-selector',
        message: `A CONNECT request has no labels, so it fails the objectSelector of ${name}.`,
        fix: 'Guard it with a validator that has no objectSelector.',
      },
    ];
  }
  return requirementsOf(selector).flatMap((term) => {
    const weakness = labelWeakness(name, term, 'object');
    // An Eviction or a Binding has no labels as a rule, but whoever creates one may give it some.
    if (request.operation === 'CREATE') return weakness;
    const verdict = matchObjectSelector({ matchExpressions: [term] }, request);
    if (verdict?.outcome !== 'skipped') return verdict ? weakness : [];
    const message = `A ${request.target.kind} has no labels, so it fails the objectSelector of ${name}.`;
    return { ...weakness, message, unless: undefined };
  });
}

function conditionWeaknesses(
  guard: Guard,
  request: AdmissionRequest,
  match: RuleMatch,
  snapshot: Snapshot,
): Part[] {
  const name = describeGuard(guard);
  return guard.subject.matchConditions.flatMap((condition): Part | [] => {
    const verdict = matchGuardCondition(guard, condition, request, match, snapshot);
    // A request that is refused does not get past.
    if (!verdict || verdict.outcome === 'refused') return [];
    const isOpen = verdict.outcome === 'undecided';
    const result = verdict.reason === 'match-condition-error' ? 'fails to evaluate' : 'is false';
    return {
      reason: 'match-condition',
      message: isOpen
        ? `Requests for which condition ${condition.name} is false skip ${name}.`
        : `Condition ${condition.name} ${result} for these requests, so they skip ${name}.`,
      fix: `Remove the condition ${condition.name} from ${name}, or exempt it.`,
      unless: isOpen ? conditionTerm(condition.expression) : undefined,
      exemption: { kind: 'condition', name: condition.name },
    };
  });
}

function failOpenWeakness(
  guard: Guard,
  allowFailOpen: boolean,
  snapshot: Snapshot,
): Part | undefined {
  if (guard.subject.failurePolicy === 'Fail') return undefined;
  const name = describeGuard(guard);
  if (!allowFailOpen) {
    const when = guard.binding ? 'it cannot be evaluated' : 'a call to it fails';
    return {
      reason: 'fails-open',
      message: `The failurePolicy of ${name} is Ignore, so requests pass unchecked when ${when}.`,
      fix: `Set failurePolicy to Fail on ${name} once it is reliable, or set allowFailOpen.`,
    };
  }
  // allowFailOpen accepts a risk, and not a webhook that every request skips.
  const { share, refuses } = callStateOf(snapshot, guard.subject);
  if (share !== 'all' || refuses) return undefined;
  const message = guard.binding
    ? `Every request passes ${name} unchecked. ${describeCallState(snapshot, guard.subject)}`
    : `Calls to ${name} fail and its failurePolicy is Ignore, so every request passes unchecked.`;
  const fix = guard.binding
    ? `Install or correct the paramKind of ${name}.`
    : `Bring back the backend of ${name}.`;
  return { reason: 'fails-open', message, fix };
}

function auditWeakness({ name, subject, binding, enforces }: Guard): Part | undefined {
  if (!binding || enforces) return undefined;
  if (enforcementOf(subject, binding).noValidations) {
    return {
      reason: 'audit-only',
      message: `Policy ${name} has only audit annotations and no validations, so it admits everything.`,
      fix: `Add a validation to policy ${name}.`,
    };
  }
  return {
    reason: 'audit-only',
    message: `Binding ${binding.name} of policy ${name} has ${listOf(binding.actions) || 'no action'} and not Deny, so it refuses nothing.`,
    // The API server refuses a binding with both.
    fix: binding.actions.includes('Warn')
      ? `Replace Warn with Deny in the validationActions of ${binding.name}.`
      : `Add Deny to the validationActions of ${binding.name}.`,
  };
}

/** Empty if the guard enforces on every request that `request` stands for. */
export function weaknessesOf(
  snapshot: Snapshot,
  guard: Guard,
  request: AdmissionRequest,
  { allowFailOpen }: Pick<Requirement, 'allowFailOpen'>,
): Weakness[] {
  const name = describeGuard(guard);
  const verdict = matchGuardRules(guard, request, snapshot);
  return [
    ruleWeakness(name, verdict),
    ...namespaceWeaknesses(name, guard.namespaceSelector, request, snapshot),
    ...objectWeaknesses(name, guard.objectSelector, request),
    ...(verdict.match ? conditionWeaknesses(guard, request, verdict.match, snapshot) : []),
    failOpenWeakness(guard, allowFailOpen, snapshot),
    auditWeakness(guard),
  ].flatMap((part) => (part ? { ...part, guard } : []));
}
