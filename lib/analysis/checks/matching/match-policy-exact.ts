import { matchRules, splitResource } from '@/lib/analysis/admission/rules';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { hasConversion } from '@/lib/analysis/calls/callee';
import { callStateOf, failingShare } from '@/lib/analysis/calls/state';
import type { Check, CheckContext } from '@/lib/analysis/checks/check';
import { isCall, isEnforced } from '@/lib/analysis/coverage/coverage';
import { entriesOfGuard, type Placed } from '@/lib/analysis/coverage/policy-reach';
import { areSiblings } from '@/lib/analysis/coverage/siblings';
import { patchSpec, setField } from '@/lib/analysis/fixes/commands';
import type { Fix } from '@/lib/analysis/fixes/fix';
import { whoRevertsField } from '@/lib/analysis/fixes/remedies';
import { schemasAgree } from '@/lib/analysis/health/conversion';
import { skippedWrites } from '@/lib/analysis/outcome/skipped-writes';
import { groupBy, unique } from '@/lib/base/collections';
import { capitalize, listOf, sentences } from '@/lib/base/words';
import { validator } from '@/lib/model/examples/builders';
import { API_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import { policyKind, resourceName, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { aboutOwner, fieldIn, ruleOwnersOf, type RuleOwner } from './rule-owners';

const nounOf = ({ subject }: RuleOwner): string => ('webhook' in subject ? 'webhook' : 'policy');

/** Where its own rules name only another version. A policy's and its binding's are judged apart. */
function missedBy(snapshot: Snapshot, { criteria, guards }: RuleOwner): Placed[] {
  return guards
    .flatMap((guard) =>
      entriesOfGuard(snapshot, guard, ({ verdict }) => verdict.reason === 'exact-version'),
    )
    .filter(({ cell }) => matchRules(criteria.rules, cell.target, cell.operation)?.converted);
}

function conversionDanger(
  snapshot: Snapshot,
  owner: RuleOwner,
  { cell }: Placed,
): string | undefined {
  const { api, version } = cell.target;
  if (api.origin !== 'custom') return undefined;
  const isWebhook = 'webhook' in owner.subject;
  if (hasConversion(api)) {
    if (callStateOf(snapshot, api).status === 'up') return undefined;
    const effect = isWebhook ? 'fail even under failurePolicy Ignore' : 'cannot be judged';
    return `Equivalent needs the conversion webhook of ${api.name}, which is down or could not be checked. Without it, ${version} writes ${effect}.`;
  }
  const sent = matchRules(owner.criteria.rules, cell.target, cell.operation)?.sent?.version ?? '';
  if (schemasAgree(snapshot, api, version, sent)) return undefined;
  return `${api.name} has no conversion webhook and its schemas differ, so the ${isWebhook ? 'handler' : 'policy'} would get ${version} fields labelled as ${sent}.`;
}

/** Resources that its rules name but partial manifests do not define. */
function undefinedResources(snapshot: Snapshot, { criteria }: RuleOwner): string[] {
  if (snapshot.complete) return [];
  const names = criteria.rules.flatMap(({ apiGroups, resources }) =>
    apiGroups.flatMap((group) =>
      resources.map((entry) => resourceName(splitResource(entry).resource, group)),
    ),
  );
  return names.filter((name) => !name.includes('*') && !lookup(snapshot).resources.has(name));
}

function dangerOfWidening(
  snapshot: Snapshot,
  owner: RuleOwner,
  missed: readonly Placed[],
): string | undefined {
  const { subject } = owner;
  const isWebhook = 'webhook' in subject;
  const reachesSibling = ({ cell }: Placed): boolean =>
    (isWebhook ? cell.webhooks : cell.policies).some(
      (entry) =>
        isCall(entry) &&
        entry.guard.subject !== subject &&
        areSiblings(entry.guard.subject, subject),
    );
  if (missed.some(reachesSibling)) {
    return `Another ${isWebhook ? 'webhook of the same backend' : 'policy'} covers other versions, and those requests would reach both.`;
  }
  if (failingShare(snapshot, subject)) {
    return isWebhook
      ? 'Its backend is down, so the requests of more versions would be sent to a webhook that cannot answer.'
      : 'The policy cannot be evaluated, so the requests of more versions would fail too.';
  }
  if (undefinedResources(snapshot, owner).length > 0) {
    return 'Without the CRDs it is unknown whether their versions convert.';
  }
  return missed.map((each) => conversionDanger(snapshot, owner, each)).find(Boolean);
}

function widening(
  { snapshot, kubectl }: CheckContext,
  { subject, binding }: RuleOwner,
): Pick<Fix, 'commands' | 'revertedBy'> {
  if ('webhook' in subject) {
    return {
      commands: [setField(kubectl, subject, 'matchPolicy', 'Equivalent')],
      revertedBy: whoRevertsField(snapshot, subject, 'matchPolicy'),
    };
  }
  const kind = policyKind(subject.type);
  const target = binding
    ? { kind: `${kind}Binding` as const, name: binding.name }
    : { kind, name: subject.name };
  const setTo = (matchPolicy: string): object => ({
    [binding ? 'matchResources' : 'matchConstraints']: { matchPolicy },
  });
  return { commands: [patchSpec(kubectl, target, setTo('Equivalent'), setTo('Exact'))] };
}

function fixFor(context: CheckContext, owner: RuleOwner, missed: readonly Placed[]): Fix {
  const withheld = dangerOfWidening(context.snapshot, owner, missed);
  if (withheld) {
    const hasGap = missed.some(({ entry }) => entry.role === 'bypassed');
    const summary = hasGap
      ? `Set matchPolicy to Equivalent once that is safe, or give the missing versions a ${nounOf(owner)} of their own.`
      : 'Nothing needs to change now. Look again whenever a version is added.';
    return { summary, withheld };
  }
  return {
    summary: 'Set matchPolicy to Equivalent.',
    risk:
      missed.length > 0
        ? `Writes that skipped the ${nounOf(owner)} will now reach it, and it may change or refuse them.`
        : undefined,
    ...widening(context, owner),
  };
}

function describeGaps(gaps: readonly Placed[]): string {
  const byResource = groupBy(gaps, ({ cell }) => cell.target.api.name);
  return listOf(
    [...byResource].map(
      ([name, each]) => `${name} ${listOf(each.map(({ cell }) => cell.target.version))}`,
    ),
  );
}

function describeBypass(snapshot: Snapshot, { name }: RuleOwner, gaps: readonly Placed[]): string {
  const skipped = skippedWrites(snapshot, gaps);
  return sentences(
    `Writes to ${describeGaps(gaps)} skip ${name}, because its matchPolicy is Exact.`,
    skipped && `${capitalize(skipped.writes)} skipped it in ${skipped.period}.`,
  );
}

function describeNoGap(snapshot: Snapshot, owner: RuleOwner): string {
  const missing = listOf(undefinedResources(snapshot, owner));
  const name = 'webhook' in owner.subject ? owner.name : capitalize(owner.name);
  const today = missing
    ? `Whether any version skips it is unknown, because the manifests do not define ${missing}.`
    : 'No served version skips it today.';
  return `${name} has matchPolicy Exact. ${today}`;
}

export const matchPolicyExact: Check = {
  id: 'match-policy-exact',
  family: 'matching',
  title: 'matchPolicy is Exact',
  flag: 'matchPolicy is Exact',
  inputs: API_INPUTS,
  runbook: {
    severity: 'Warning when a served version skips a webhook or an enforced policy, else info.',
    meaning:
      'With `matchPolicy: Exact` the API server calls the webhook only for the versions that its rules list. `Equivalent`, the default since `admissionregistration.k8s.io/v1`, converts other versions and calls it for those too. A policy and each of its bindings have a `matchPolicy` of their own.',
    impact:
      'All versions of a resource write the same stored objects. A client that uses an unlisted version skips the defaults or the validation, with no error and no log line.',
    diagnosis:
      'Open the resource in the matrix: bypassed versions are marked. Compare the `apiVersions` of the rule with the served versions of the CRD.',
    mitigation:
      'Set `matchPolicy: Equivalent`. That relies on conversion, so the patch is offered only when the conversion backend is up or the versions share a schema, and never while the webhook itself is down.',
    ignoreWhen:
      'The rules list `*` for versions, or each version has a webhook of its own. Hookscope counts one as such if it has the same backend, the same path or name apart from the version, and selectors and conditions that are no narrower. For a policy, another binding counts, and so does a policy with the same name apart from the version.',
  },
  example: {
    faulty: [validator({ matchPolicy: 'Exact' })],
    fixed: [validator({ matchPolicy: 'Equivalent' })],
  },
  *run(context) {
    const { snapshot } = context;
    for (const owner of ruleOwnersOf(snapshot)) {
      if (owner.criteria.matchPolicy !== 'Exact' || owner.guards.length === 0) continue;
      const missed = missedBy(snapshot, owner);
      const gaps = missed.filter(({ entry }) => entry.role === 'bypassed');
      const topic = aboutOwner(context, owner);
      yield {
        ...topic,
        resources:
          gaps.length > 0 ? unique(gaps.map(({ cell }) => cell.target.api.name)) : topic.resources,
        severity: gaps.some(({ entry }) => isEnforced(entry)) ? 'warning' : 'info',
        message:
          gaps.length > 0 ? describeBypass(snapshot, owner, gaps) : describeNoGap(snapshot, owner),
        faults: unique(
          gaps.map(
            ({ cell: { target, operation } }) =>
              `${operation} ${resourcePath(target)} ${target.version}`,
          ),
        ),
        evidence: [{ field: fieldIn(owner, 'matchPolicy'), value: 'Exact' }],
        fix: fixFor(context, owner, missed),
      };
    }
  },
};
