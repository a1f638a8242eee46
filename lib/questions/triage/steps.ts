// The steps that would let one refused request through.
import { policyGuards } from '@/lib/analysis/admission/guards';
import { selectedNamespaces } from '@/lib/analysis/coverage/blast-radius';
import { reachOf } from '@/lib/analysis/coverage/coverage';
import { isFailedCall, type ErrorReason } from '@/lib/analysis/errors/causes';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { showEndpoints, showSystemPods, showWebhook } from '@/lib/analysis/fixes/diagnostics';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { mitigationSteps } from '@/lib/analysis/fixes/mitigations';
import { engineObjectsOf } from '@/lib/analysis/fixes/policy-steps';
import { providerFix } from '@/lib/analysis/fixes/provider-advice';
import { cureStep, type Step } from '@/lib/analysis/fixes/steps';
import { deadlockedNamespace, exclusionStep } from '@/lib/analysis/fixes/webhook-steps';
import { applicationNames } from '@/lib/analysis/calls/application';
import { clusterProviderOf } from '@/lib/analysis/ownership/providers';
import { listOf, nearMatches, sentences } from '@/lib/base/words';
import { configurationFor, lookup } from '@/lib/model/snapshot/lookup';
import {
  provesAbsence,
  type ApiResource,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';

export interface Situation extends ErrorReason, Pick<ParsedError, 'engine'> {
  readonly webhook: Webhook;
  readonly resource?: ApiResource;
  readonly namespace?: string;
}

/** A namespaceSelector is ignored for cluster-scoped objects. */
function mayBeNamespaced(snapshot: Snapshot, { cause, webhook, resource }: Situation): boolean {
  if (resource) return resource.namespaced;
  const affected = reachOf(snapshot, webhook).filter(
    ({ role }) => cause !== 'condition-error' || role === 'refused',
  );
  return affected.length === 0 || affected.some(({ cell }) => cell.target.api.namespaced);
}

/** Only a warning, because the failed request may be part of an install that creates it. */
function absenceOf(snapshot: Snapshot, { namespace }: Situation): string | undefined {
  const { namespaces } = lookup(snapshot);
  if (!namespace || namespaces.has(namespace) || !provesAbsence(snapshot, 'namespaces')) {
    return undefined;
  }
  const similar = listOf(nearMatches(namespace, namespaces.keys(), 3));
  return `There is no namespace ${namespace} in this cluster.${similar && ` Similar names: ${similar}.`}`;
}

/** The step stays without a command, so that another namespace can be chosen in it. */
function exclusionFor(
  context: FixContext,
  situation: Situation,
  webhooks: readonly Webhook[],
): Step | undefined {
  const { snapshot } = context;
  const { cause, webhook, namespace: named } = situation;
  if (!mayBeNamespaced(snapshot, situation)) return undefined;
  const namespace =
    named ?? (isFailedCall(cause) ? deadlockedNamespace(snapshot, webhook) : undefined);
  const step = exclusionStep(context, webhooks, namespace ? [namespace] : []);
  const withheld = namespace
    ? `Its namespaceSelector already leaves out ${namespace}.`
    : 'The error does not say which namespace. Name one to get the command.';
  return {
    ...(step ?? { withheld }),
    action: 'exclude',
    title: 'Exclude a namespace',
    cost: `Turns ${applicationNames(snapshot, webhooks)} off there`,
    summary: step
      ? sentences(step.summary, !named && "That lets the backend's own pods start.")
      : `Take one namespace out of ${webhook.webhook}.`,
    namespaces: selectedNamespaces(snapshot, webhook),
    warning: absenceOf(snapshot, situation),
  };
}

function diagnosticFor({ kubectl }: FixContext, { cause, detail, webhook }: Situation): string {
  if (detail === 'tunnel-down') return showSystemPods(kubectl);
  const { service } = webhook.backend;
  return service && isFailedCall(cause)
    ? showEndpoints(kubectl, service)
    : showWebhook(kubectl, webhook);
}

export function stepsForWebhook(context: FixContext, situation: Situation): Step[] {
  const { snapshot } = context;
  const { cause, webhook, engine, namespace } = situation;
  const cure = cureStep(snapshot, situation, diagnosticFor(context, situation));
  const provider = clusterProviderOf(configurationFor(snapshot, webhook));
  const managed = provider && providerFix(provider);
  return [
    // The provider's advice is about a backend that cannot be called, and not about a denial.
    { ...cure, ...(isFailedCall(cause) ? managed : { withheld: managed?.withheld }) },
    ...mitigationSteps(context, {
      engineObjects: engine && engineObjectsOf(engine, namespace),
      webhooks: [{ webhook, cause }],
      exclude: (webhooks) => exclusionFor(context, situation, webhooks),
    }),
  ];
}

export function stepsForPolicy(context: FixContext, error: ParsedError): Step[] {
  const policies = context.snapshot.policies.filter(({ name }) => name === error.policy);
  const bindings = policies
    .flatMap(policyGuards)
    .filter(({ binding }) => binding.name === error.binding);
  const isMisconfigured =
    error.detail === 'policy-misconfigured' || error.detail === 'namespace-terminating';
  return [
    cureStep(context.snapshot, error),
    ...mitigationSteps(context, isMisconfigured ? { policies } : { bindings }),
  ];
}
