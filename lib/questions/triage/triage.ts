import { UserError } from '@/lib/base/errors';
import { isDnsLabel } from '@/lib/base/names';
import { listOf, nearMatches } from '@/lib/base/words';
import { showCrd, showEndpoints } from '@/lib/analysis/fixes/diagnostics';
import type { FixContext } from '@/lib/analysis/fixes/remedies';
import { healthOf } from '@/lib/analysis/health/backend';
import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { FailurePolicy } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  refOf,
  webhookKey,
  type Snapshot,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import { infoOn, isFailedCall, type Cause } from '@/lib/analysis/errors/causes';
import { resourceOf } from '@/lib/analysis/errors/failed-request';
import { parseErrors, type ParsedError } from '@/lib/analysis/errors/parse';
import { suspectsFor } from './suspects';
import { backendState, brokenInSameChain, webhookState, type CurrentState } from './current-state';
import { cureStep, wayOut, type Step } from '@/lib/analysis/fixes/way-out';

export interface Diagnosis {
  readonly cause: Cause;
  readonly message: string;
  /** The part of the pasted text that this is about. */
  readonly quote: string;
  /** Likeliest first. */
  readonly candidates: readonly WebhookRef[];
  /** The one that the steps are for: the only candidate, or the one that was chosen. */
  readonly webhook?: WebhookRef;
  /** The CRD of a failed conversion. */
  readonly crd?: string;
  readonly policy?: string;
  readonly today?: CurrentState;
  readonly alsoBroken: readonly (WebhookRef & {
    readonly failurePolicy: FailurePolicy;
    readonly message: string;
  })[];
  readonly steps: readonly Step[];
}

/** The top-level fields repeat the first of `errors`. */
export interface Triage extends Envelope, Pick<Diagnosis, 'cause' | 'message' | 'candidates'> {
  readonly errors: readonly Diagnosis[];
}

export interface TriageChoices {
  /** The namespace to offer an exclusion for. */
  readonly namespace?: string;
  /** Picks one of several candidates, as `type:configuration:webhook`. */
  readonly candidate?: string;
}

const MAX_CANDIDATES = 10;

function describe(error: ParsedError): string {
  const { cause, webhook } = error;
  const { meaning } = infoOn(error);
  return isFailedCall(cause) ? `The API server could not call ${webhook}: ${meaning}` : meaning;
}

function diagnoseConversion(
  { snapshot, kubectl }: FixContext,
  error: ParsedError,
): Partial<Diagnosis> {
  const { call = { cause: 'call-failed' } } = error;
  const api = lookup(snapshot)
    .resourcesByKind.get(error.kind?.toLowerCase() ?? '')
    ?.find(({ group }) => group === error.group);
  const message = `${describe(error)} The cause: ${infoOn(call).meaning}`;
  if (!api?.conversion) {
    const today = `No conversion webhook for ${error.kind} in ${error.group} is seen here now.`;
    return { message, crd: api?.name, today: { state: 'unknown', message: today } };
  }
  const { service } = api.conversion;
  const storage = api.versions.find((version) => version.storage)?.name;
  return {
    message,
    crd: api.name,
    today: backendState(snapshot, api.conversion, call),
    steps: [
      cureStep(call, service ? showEndpoints(kubectl, service) : showCrd(kubectl, api.name)),
      {
        action: 'cure',
        title: 'Meanwhile, use the storage version',
        summary: `Objects that are stored as ${storage} can be read as ${api.plural}.${storage}.${api.group} with no conversion.`,
      },
    ],
  };
}

function whyNoSuspect(snapshot: Snapshot, { webhook }: ParsedError): CurrentState {
  const subject = webhook ? `No webhook called ${webhook}` : 'No webhook that fits this error';
  const names = snapshot.webhooks.map((each) => each.webhook);
  const similar = webhook ? listOf(nearMatches(webhook, names, 3)) : '';
  const reason = provesAbsence(snapshot, ...CONFIGURATION_INPUTS)
    ? 'is in this cluster now. It was removed, or the error is from another cluster.'
    : 'is among the configurations that were read.';
  return {
    state: 'unknown',
    message: `${subject} ${reason}${similar && ` Similar names: ${similar}.`}`,
  };
}

function diagnoseWebhook(
  context: FixContext,
  error: ParsedError,
  choices: TriageChoices,
): Partial<Diagnosis> {
  const { snapshot } = context;
  const { cause, detail } = error;
  const resource = resourceOf(snapshot, error.request);
  const { webhooks, certain } = suspectsFor(snapshot, error, resource);
  if (webhooks.length === 0) return { today: whyNoSuspect(snapshot, error) };

  const candidates = webhooks.slice(0, MAX_CANDIDATES).map(refOf);
  const webhook = certain
    ? webhooks[0]
    : webhooks.find((each) => webhookKey(each) === choices.candidate);
  // A command for a webhook that may be innocent would do harm and cure nothing.
  if (!webhook) return { candidates, steps: [cureStep(error)] };
  return {
    candidates,
    webhook: refOf(webhook),
    today: webhookState(snapshot, webhook, error),
    alsoBroken: brokenInSameChain(snapshot, webhook, resource).map((other) => ({
      ...refOf(other),
      failurePolicy: other.failurePolicy,
      message: healthOf(snapshot, other.backend).message,
    })),
    steps: wayOut(context, {
      cause,
      detail,
      webhook,
      resource,
      namespace: choices.namespace ?? error.request.namespace,
    }),
  };
}

function diagnose(context: FixContext, error: ParsedError, choices: TriageChoices): Diagnosis {
  const { cause, quote, policy } = error;
  const basics = {
    cause,
    message: describe(error),
    quote,
    candidates: [],
    alsoBroken: [],
    steps: [],
  };
  if (cause === 'policy-denied') return { ...basics, policy, steps: [cureStep(error)] };
  if (cause === 'conversion-failed') return { ...basics, ...diagnoseConversion(context, error) };
  return { ...basics, ...diagnoseWebhook(context, error, choices) };
}

export function triage(context: FixContext, text: string, choices: TriageChoices = {}): Triage {
  if (choices.namespace !== undefined && !isDnsLabel(choices.namespace)) {
    throw new UserError(`"${choices.namespace}" is not the name of a namespace.`);
  }
  const errors = parseErrors(text).map((error) => diagnose(context, error, choices));
  const {
    cause = 'unrecognized',
    message = infoOn({ cause: 'unrecognized' }).meaning,
    candidates = [],
  } = errors[0] ?? {};
  return { ...envelopeOf(context.snapshot), cause, message, candidates, errors };
}
