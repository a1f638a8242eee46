import { mayBeCalled } from '@/lib/analysis/admission/verdict';
import { callStateOf, type Outage } from '@/lib/analysis/calls/state';
import type { Check, CheckContext, Gap, Observation } from '@/lib/analysis/checks/check';
import { describeBlocked } from '@/lib/analysis/checks/observed/blocked';
import { failureEvidence, observedFailures } from '@/lib/analysis/checks/observed/failures';
import { isCall, isEnforced, type Cell, type PolicyEntry } from '@/lib/analysis/coverage/coverage';
import { entriesOfPolicy } from '@/lib/analysis/coverage/policy-reach';
import { describeParamKind } from '@/lib/analysis/health/param-kind';
import { describeResources } from '@/lib/analysis/outcome/affected';
import { clockTime, listOf, sentences } from '@/lib/base/words';
import { binding, crd, GROUP, podRule, policy } from '@/lib/model/examples/builders';
import { describeParamDependence } from '@/lib/model/snapshot/enforcement';
import { API_INPUTS, POLICY_INPUTS } from '@/lib/model/snapshot/inputs';
import { splitApiVersion, type ParamKind } from '@/lib/model/snapshot/objects';
import { policyKind, type Policy, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { aboutPolicyIn } from './topics';

const NOT_RECORDED: Gap = {
  part: 'paramKind',
  reason: 'An older release stored these policies, and did not record their paramKind.',
  unrecorded: true,
};

const CAUSE = { cause: 'policy-denied', detail: 'policy-misconfigured' };

function cellsWhere(
  snapshot: Snapshot,
  policy: Policy,
  test: (entry: PolicyEntry) => boolean,
): Cell[] {
  return entriesOfPolicy(snapshot, policy, test).map(({ cell }) => cell);
}

function kindNotServed(context: CheckContext, policy: Policy, paramKind: ParamKind): Observation {
  const { snapshot, kubectl } = context;
  const { refuses, outage } = callStateOf(snapshot, policy);
  const cells = cellsWhere(snapshot, policy, (entry) =>
    refuses ? mayBeCalled(entry.constraints ?? entry.verdict) : isCall(entry) && isEnforced(entry),
  );
  const topic = aboutPolicyIn(context, policy, cells);
  const impact = refuses ? 'refused' : 'unchecked';
  const writes = `writes to ${describeResources(topic.resources)}`;
  const effect = refuses
    ? `refuses the ${writes} that it matches`
    : `lets ${writes} pass unchecked`;
  const failures = outage && observedFailures([outage]);
  return {
    ...topic,
    ...CAUSE,
    diagnose: `${topic.diagnose}\n${kubectl('api-resources', `--api-group=${splitApiVersion(paramKind.apiVersion).group}`)}`,
    severity: refuses && cells.length > 0 ? 'critical' : 'warning',
    impact: cells.length > 0 ? impact : undefined,
    message: sentences(
      `Policy ${policy.name} ${cells.length > 0 ? effect : 'cannot be evaluated'}, because its paramKind, ${describeParamKind(paramKind)}, is not served.`,
      refuses && 'That holds whatever its bindings select, and even if they only warn or audit.',
      failures && describeBlocked(failures),
    ),
    failures,
    evidence: [
      { field: 'spec.paramKind', value: describeParamKind(paramKind) },
      { field: 'spec.failurePolicy', value: policy.failurePolicy },
      ...(failures ? failureEvidence(failures) : []),
    ],
    fix: {
      summary: sentences(
        `Install the CRD that serves ${describeParamKind(paramKind)}, or correct paramKind.`,
        refuses &&
          'Until then only failurePolicy Ignore on the policy, or deleting all its bindings, lets requests through.',
      ),
    },
  };
}

function reportedByEvents(context: CheckContext, policy: Policy, outage: Outage): Observation {
  const { doubt, rejections } = outage;
  const bindings = policy.bindings.filter(({ name }) =>
    rejections.some(({ error }) => error.binding === name),
  );
  const cells = cellsWhere(
    context.snapshot,
    policy,
    (entry) => isCall(entry) && (bindings.length === 0 || bindings.includes(entry.binding)),
  );
  const topic = aboutPolicyIn(context, policy, cells);
  const failures = observedFailures([outage]);
  const through =
    bindings.length > 0 ? ` through binding ${listOf(bindings.map(({ name }) => name))}` : '';
  const lacksParams = rejections.some(({ error }) => /param/i.test(error.message ?? ''));
  const why = lacksParams ? 'for lack of its parameters' : 'because of an error in the policy';
  return {
    ...topic,
    ...CAUSE,
    subjects: [
      ...topic.subjects,
      ...bindings.map(({ name }) => ({ kind: `${policyKind(policy.type)}Binding`, name })),
    ],
    severity: doubt ? 'warning' : 'critical',
    impact: doubt ? undefined : 'refused',
    message: doubt
      ? `Policy ${policy.name} refused requests${through} until ${clockTime(failures.last)} ${why}. It or its paramKind has changed since, so this may be over.`
      : sentences(
          `Policy ${policy.name} refuses requests${through} ${why}.`,
          lacksParams && bindings[0] && describeParamDependence(policy, bindings[0]),
          describeBlocked(failures),
        ),
    failures,
    evidence: failureEvidence(failures),
    fix: {
      summary: lacksParams
        ? "Create the object that the binding's paramRef names, or correct paramRef. In a terminating namespace nothing can be created: exclude it from the binding, or set parameterNotFoundAction to Allow."
        : 'Correct the expression that the error names.',
    },
  };
}

export const policyParamsMissing: Check = {
  id: 'policy-params-missing',
  family: 'policies',
  title: "A policy's parameters are missing",
  flag: 'Policy parameters missing',
  inputs: [...API_INPUTS, ...POLICY_INPUTS],
  needsRuntimeState: true,
  runbook: {
    severity:
      'Critical where it refuses requests. A warning under `failurePolicy: Ignore`, and once the policy has changed since the last Event.',
    meaning:
      "A bound policy's `paramKind` is not served, or an Event says that the API server could not configure the policy, as when the object that a binding's `paramRef` names is missing. Parameter objects are never read, so only an Event shows that one is missing.",
    impact:
      'Under `Fail`, an unserved `paramKind` refuses every request that the policy matches: also outside what its bindings select, and even if they only warn. A missing object refuses what its binding matches. Under `Ignore` the policy is skipped.',
    diagnosis:
      'Look for the kind and its version in `kubectl api-resources`, and then for the object.',
    mitigation:
      "Install the CRD, create the object, or correct `paramKind` or `paramRef`. Changing a binding's `validationActions` does not help.",
    ignoreWhen: 'The CRD is about to be installed.',
  },
  example: {
    given: [
      policy('container-limit', {
        paramKind: { apiVersion: `${GROUP}/v1`, kind: 'Limit' },
        matchConstraints: { resourceRules: [podRule()] },
        validations: [{ expression: 'size(object.spec.containers) <= params.spec.containers' }],
      }),
      binding('container-limit', {
        validationActions: ['Warn'],
        paramRef: { name: 'default', parameterNotFoundAction: 'Allow' },
      }),
    ],
    faulty: [],
    fixed: [crd({ kind: 'Limit' })],
  },
  *run(context) {
    const { snapshot } = context;
    for (const policy of snapshot.policies.filter(({ bindings }) => bindings.length > 0)) {
      const { lacksParamKind, outage } = callStateOf(snapshot, policy);
      if (policy.paramKind && lacksParamKind) {
        yield kindNotServed(context, policy, policy.paramKind);
      } else if (outage) yield reportedByEvents(context, policy, outage);
    }
    if (snapshot.policies.some(({ logic, bindings }) => !logic && bindings.length > 0)) {
      yield NOT_RECORDED;
    }
  },
};
