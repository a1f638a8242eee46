import { policyGuards, type PolicyGuard } from '@/lib/analysis/admission/guards';
import { callStateOf } from '@/lib/analysis/calls/state';
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Check, CheckContext, Observation } from '@/lib/analysis/checks/check';
import { aboutPolicy } from '@/lib/analysis/checks/policies/topics';
import { aboutGuard, aboutWebhooks, fieldOf, webhookNames } from '@/lib/analysis/checks/subjects';
import { annotate, annotationKey, recordOn } from '@/lib/analysis/fixes/annotations';
import { patchSpec, patchWebhooks } from '@/lib/analysis/fixes/commands';
import {
  isSpecAdopted,
  mitigationsOn,
  recordChange,
  type WebhookAction,
  type WebhookMitigation,
} from '@/lib/analysis/fixes/in-place';
import { groupBy, type NonEmpty } from '@/lib/base/collections';
import { fullTime } from '@/lib/base/time';
import { listOf, sentences } from '@/lib/base/words';
import { validator, webhook } from '@/lib/model/examples/builders';
import { bindingObjectFor, policyObjectFor } from '@/lib/model/snapshot/lookup';
import type { Policy } from '@/lib/model/snapshot/snapshot';

const KEEP = 'To keep it instead, make the same change in the chart or manifest.';
const STILL_FAILING = 'Its calls still fail, so requests would be refused again.';

const since = (at?: string): string => (at ? ` since ${fullTime(at)}` : '');

function ofWebhooks(
  context: CheckContext,
  action: WebhookAction,
  mitigations: NonEmpty<WebhookMitigation>,
): Observation {
  const { snapshot, kubectl } = context;
  const [{ at, manager, webhook: first }] = mitigations;
  const webhooks = mitigations.map((each) => each.webhook);
  const names = webhookNames(webhooks);
  const excluded = listOf(mitigations.flatMap(({ namespaces }) => namespaces));
  const undo = patchWebhooks(kubectl, mitigations, ([change]) =>
    recordChange(snapshot, change.webhook, action, (all) =>
      all.filter((each) => !webhooks.includes(each.webhook)),
    ),
  );
  const field = action === 'fail-open' ? 'failurePolicy' : 'namespaceSelector';
  return {
    ...aboutWebhooks(context, `${action}:${backendKey(first.backend)}`, webhooks),
    severity: 'warning',
    message:
      action === 'fail-open'
        ? `Writes pass unchecked whenever calls to ${names} fail: failurePolicy has been set to Ignore${manager ? ` by ${manager}` : ''}${since(at)}.`
        : `Writes in ${excluded} skip ${names}: a mitigation has excluded them${since(at)}.`,
    evidence: mitigations.map((each) => ({
      field: fieldOf(each.webhook, field),
      value: each.manager
        ? `Ignore, owned by ${each.manager}`
        : `changed, as annotation ${annotationKey(action)} records`,
    })),
    fix: {
      summary: sentences(
        action === 'fail-open' ? 'Set failurePolicy back to Fail.' : `Include ${excluded} again.`,
        KEEP,
      ),
      commands: [undo],
      risk: webhooks.some((each) => callStateOf(snapshot, each).share) ? STILL_FAILING : undefined,
    },
  };
}

function ofBinding(context: CheckContext, guard: PolicyGuard): Observation | undefined {
  const { subject: policy, binding } = guard;
  if (binding.actions.includes('Deny')) return undefined;
  const object = bindingObjectFor(context.snapshot, policy, binding);
  const record = recordOn(object, 'warn');
  if (!record || isSpecAdopted(object, 'validationActions')) return undefined;
  const { validationActions, at } = record;
  const topic = aboutGuard(context, guard);
  const undo = patchSpec(
    context.kubectl,
    { kind: object.kind, name: binding.name },
    { validationActions },
    { validationActions: binding.actions },
    annotate(object, 'warn'),
  );
  return {
    ...topic,
    key: `warn:${binding.name}`,
    severity: 'warning',
    message: `Writes that break policy ${policy.name} are stored: a mitigation has kept binding ${binding.name} from denying${since(at)}.`,
    evidence: [{ field: 'spec.validationActions', value: binding.actions.join(', ') }],
    fix: {
      summary: `Set validationActions back to ${listOf(validationActions)}. ${KEEP}`,
      commands: [undo],
      risk: 'Workloads that still break the policy are denied again when their pods are next replaced.',
    },
  };
}

function ofPolicy(context: CheckContext, policy: Policy): Observation | undefined {
  if (policy.failurePolicy !== 'Ignore') return undefined;
  const object = policyObjectFor(context.snapshot, policy);
  const record = recordOn(object, 'fail-open');
  if (!record || isSpecAdopted(object, 'failurePolicy')) return undefined;
  const undo = patchSpec(
    context.kubectl,
    { kind: object.kind, name: policy.name },
    { failurePolicy: 'Fail' },
    { failurePolicy: 'Ignore' },
    annotate(object, 'fail-open'),
  );
  return {
    ...aboutPolicy(context, policy),
    key: `fail-open:${policy.type}:${policy.name}`,
    severity: 'warning',
    message: `Writes pass unchecked whenever policy ${policy.name} cannot be evaluated: failurePolicy has been set to Ignore${since(record.at)}.`,
    evidence: [{ field: 'spec.failurePolicy', value: 'Ignore' }],
    fix: {
      summary: `Set failurePolicy back to Fail. ${KEEP}`,
      commands: [undo],
      risk: callStateOf(context.snapshot, policy).share
        ? 'It still cannot be evaluated, so requests would be refused again.'
        : undefined,
    },
  };
}

const RECORD = { at: '2025-12-31T22:00:00Z', failurePolicy: { [webhook().name]: 'Fail' } };

export const mitigationInPlace: Check = {
  id: 'mitigation-in-place',
  family: 'ownership',
  title: 'A mitigation has not been undone',
  flag: 'Mitigation in place',
  inputs: [],
  runbook: {
    severity: 'Warning.',
    meaning:
      'A command that Hookscope offered made a webhook or policy fail open, excluded a namespace, or set a binding to `Warn`, and its change is still in effect. The command recorded that in a `hookscope.dev/mitigation.*` annotation. It also fires where `kubectl patch` or `kubectl edit` set `failurePolicy: Ignore` on a webhook that another manager installed. A deletion, and a change to an object of Gatekeeper or Kyverno, leave no such mark.',
    impact: 'The protection stays off after the incident, and nothing else shows it.',
    diagnosis: 'The finding says what was changed and when.',
    mitigation:
      "Once the cause is fixed, run the finding's command. It restores the previous values and removes the annotation.",
    ignoreWhen:
      'The incident is not over yet. If the change is meant to stay, put it in the chart and remove the annotation, or accept the finding.',
  },
  example: {
    faulty: [
      validator(
        { failurePolicy: 'Ignore' },
        { annotations: { [annotationKey('fail-open')]: JSON.stringify(RECORD) } },
      ),
    ],
    fixed: [validator()],
  },
  *run(context) {
    const { configurations, policies } = context.snapshot;
    for (const action of ['fail-open', 'exclude'] as const) {
      const all = configurations.flatMap((each) => mitigationsOn(each, action));
      for (const group of groupBy(all, (each) => backendKey(each.webhook.backend)).values()) {
        yield ofWebhooks(context, action, group);
      }
    }
    yield* policies.flatMap((policy) => ofPolicy(context, policy) ?? []);
    yield* policies.flatMap(policyGuards).flatMap((guard) => ofBinding(context, guard) ?? []);
  },
};
