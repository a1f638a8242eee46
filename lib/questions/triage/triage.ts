import { hasConversion } from '@/lib/analysis/calls/callee';
import { describeCallState } from '@/lib/analysis/calls/describe';
import { mayHaveStaticWebhooks } from '@/lib/analysis/calls/static-manifests';
import type { CheckContext } from '@/lib/analysis/checks/check';
import { infoOn, isFailedCall, type ErrorReason } from '@/lib/analysis/errors/causes';
import { resourceOf } from '@/lib/analysis/errors/failed-request';
import type { ParsedError } from '@/lib/analysis/errors/parse';
import { showCrd, showEndpoints } from '@/lib/analysis/fixes/diagnostics';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { cureStep, type Step } from '@/lib/analysis/fixes/steps';
import { brokenInSameChain } from '@/lib/analysis/outcome/impact';
import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import { own } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { isDnsLabel } from '@/lib/base/names';
import { listOf, nearMatches, sentences } from '@/lib/base/words';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { FailurePolicy } from '@/lib/model/snapshot/objects';
import {
  provesAbsence,
  refOf,
  webhookKey,
  type ApiResource,
  type Snapshot,
  type WebhookRef,
} from '@/lib/model/snapshot/snapshot';
import { currentState, webhookState, type CurrentState } from './current-state';
import { detailOf } from './denials';
import { errorsIn, type PastedError } from './pasted-errors';
import { stepsForPolicy, stepsForWebhook } from './steps';
import { mayBeNoWebhook, suspectsFor } from './suspects';

export interface Diagnosis extends ErrorReason {
  readonly message: string;
  /** The part of the pasted text that this is about. */
  readonly quote: string;
  /** How often the text holds this error. */
  readonly count: number;
  /** Of the requests that failed, as far as the text says. */
  readonly namespaces: readonly string[];
  /** Likeliest first. */
  readonly candidates: readonly WebhookRef[];
  /** The one that the steps are for: the only candidate, or the one that was chosen. */
  readonly webhook?: WebhookRef;
  /** The CRD of a failed conversion. */
  readonly crd?: string;
  readonly policy?: string;
  /** The team's own runbook, from `hookscope.yaml`. */
  readonly runbook?: string;
  readonly today?: CurrentState;
  readonly alsoBroken: readonly (WebhookRef & {
    readonly failurePolicy: FailurePolicy;
    readonly message: string;
  })[];
  readonly steps: readonly Step[];
}

/** The top-level fields repeat the first of `errors`. */
export interface Triage
  extends Envelope, Pick<Diagnosis, 'cause' | 'detail' | 'message' | 'candidates'> {
  readonly errors: readonly Diagnosis[];
  /** How many more distinct errors the text holds. */
  readonly omitted: number;
}

export interface TriageChoices {
  /** The namespace to offer an exclusion for. */
  readonly namespace?: string;
  /** Picks one of several candidates, as `type:configuration:webhook`. */
  readonly candidate?: string;
}

const MAX_ERRORS = 20;

function describe(error: ParsedError): string {
  const { cause, webhook, manager } = error;
  const { meaning } = infoOn(error);
  if (manager) return `${meaning} That manager is ${manager}.`;
  return isFailedCall(cause) ? `The API server could not call ${webhook}: ${meaning}` : meaning;
}

/** An object is read with no conversion only in the version that it was last written in. */
function withoutConversion(
  snapshot: Snapshot,
  { name, plural, group, versions }: ApiResource,
): Step {
  const storage = versions.find((version) => version.storage)?.name;
  const stored = lookup(snapshot).crds.get(name)?.status?.storedVersions ?? [];
  const old = stored.filter((version) => version !== storage);
  const as = (version?: string): string => `${plural}.${version}.${group}`;
  if (old.length === 0) {
    const summary = `Objects that are stored as ${storage} can be read as ${as(storage)} with no conversion.`;
    return { action: 'cure', title: 'Meanwhile, use the storage version', summary };
  }
  return {
    action: 'cure',
    title: 'Meanwhile, read each object in the version that it is stored in',
    summary: `Objects may still be stored as ${listOf(old)}, and then listing ${as(storage)} fails. Try ${listOf(old.map(as))}, if still served. Where both kinds exist, get them by name.`,
  };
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
  if (!api || !hasConversion(api)) {
    const today = `No conversion webhook for ${error.kind} in ${error.group} is seen here now.`;
    return { message, crd: api?.name, today: { state: 'unknown', message: today } };
  }
  const { service } = api.conversion;
  const diagnostic = service ? showEndpoints(kubectl, service) : showCrd(kubectl, api.name);
  return {
    message,
    crd: api.name,
    today: currentState(snapshot, api, call),
    steps: [cureStep(snapshot, call, diagnostic), withoutConversion(snapshot, api)],
  };
}

function whyNoSuspect(snapshot: Snapshot, error: ParsedError): CurrentState {
  const { webhook } = error;
  const mayBeStatic = mayHaveStaticWebhooks(snapshot);
  const isProven = provesAbsence(snapshot, ...CONFIGURATION_INPUTS) && !mayBeStatic;
  if (isProven && mayBeNoWebhook(error)) {
    return { state: 'unknown', message: 'No webhook in this cluster could cause this error now.' };
  }
  const subject = webhook ? `No webhook called ${webhook}` : 'No webhook that fits this error';
  const names = snapshot.webhooks.map((each) => each.webhook);
  const similar = webhook ? listOf(nearMatches(webhook, names, 3)) : '';
  const reason = isProven
    ? 'is in this cluster now. It was removed, or the error is from another cluster.'
    : 'is among the configurations that were read.';
  return {
    state: 'unknown',
    message: sentences(
      `${subject} ${reason}`,
      mayBeStatic &&
        'It may come from a static manifest on the API server, which the API does not show.',
      similar && `Similar names: ${similar}.`,
    ),
  };
}

interface Choices extends TriageChoices {
  /** One namespace is chosen for the whole text, so it may be meant for another of its errors. */
  readonly isOneOfSeveral?: boolean;
}

function namespaceToExclude(
  { namespaces }: PastedError,
  { namespace: chosen, isOneOfSeveral }: Choices,
): { namespace?: string; warning?: string } {
  const [named] = namespaces;
  if (!chosen || !named || namespaces.includes(chosen)) return { namespace: chosen ?? named };
  return {
    namespace: isOneOfSeveral ? named : chosen,
    warning: `This error is from ${listOf(namespaces)}, so excluding ${chosen} would not help.`,
  };
}

function diagnoseWebhook(
  context: FixContext,
  error: PastedError,
  choices: Choices,
): Partial<Diagnosis> {
  const { snapshot } = context;
  const resource = resourceOf(snapshot, error.request);
  const { webhooks, certain } = suspectsFor(snapshot, error, resource);
  if (webhooks.length === 0) return { today: whyNoSuspect(snapshot, error) };

  const candidates = webhooks.map(refOf);
  const webhook = certain
    ? webhooks[0]
    : webhooks.find((each) => webhookKey(each) === choices.candidate);
  // A command for a webhook that may be innocent would do harm and cure nothing.
  if (!webhook) return { candidates };

  const { namespace, warning } = namespaceToExclude(error, choices);
  return {
    candidates,
    webhook: refOf(webhook),
    today: webhookState(snapshot, webhook, error),
    alsoBroken: brokenInSameChain(snapshot, webhook, resource).map((other) => ({
      ...refOf(other),
      failurePolicy: other.failurePolicy,
      message: describeCallState(snapshot, other),
    })),
    steps: stepsForWebhook(context, { ...error, webhook, resource, namespace }).map((step) =>
      step.action === 'exclude' && warning
        ? { ...step, warning: sentences(step.warning, warning) }
        : step,
    ),
  };
}

function diagnoseCause(
  context: FixContext,
  error: PastedError,
  choices: Choices,
): Partial<Diagnosis> {
  switch (error.cause) {
    case 'policy-denied':
      return { policy: error.policy, steps: stepsForPolicy(context, error) };
    case 'apply-conflict':
    case 'ca-bundle-rejected':
    case 'conversion-config-rejected':
    case 'stored-version-removed':
      return {};
    case 'conversion-failed':
      return diagnoseConversion(context, error);
    default:
      return diagnoseWebhook(context, error, choices);
  }
}

/** The check that reports the same fault. */
function checkFor(error: ParsedError): string | undefined {
  if (error.cause === 'conversion-failed') return 'conversion-unreachable';
  if (error.cause === 'call-slow') return 'calls-slow';
  if (error.cause === 'mutation-made-invalid') return error.cause;
  return isFailedCall(error.cause) ? (infoOn(error).visibleAs ?? 'calls-failing') : undefined;
}

export function diagnose(context: CheckContext, pasted: PastedError, choices: Choices): Diagnosis {
  const error = { ...pasted, detail: detailOf(context.snapshot, pasted) };
  const { cause, detail, quote, count, namespaces } = error;
  const { runbooks } = context.config;
  const found = diagnoseCause(context, error, choices);
  return {
    cause,
    detail,
    message: describe(error),
    quote,
    count,
    namespaces,
    runbook:
      own(runbooks.webhooks, found.webhook?.webhook ?? error.webhook ?? '') ??
      own(runbooks.checks, checkFor(error) ?? ''),
    candidates: [],
    alsoBroken: [],
    steps: [cureStep(context.snapshot, error)],
    ...found,
  };
}

export function triage(context: CheckContext, text: string, choices: TriageChoices = {}): Triage {
  if (choices.namespace !== undefined && !isDnsLabel(choices.namespace)) {
    throw new UserError(`"${choices.namespace}" is not the name of a namespace.`);
  }
  const all = errorsIn(text);
  const errors = all
    .slice(0, MAX_ERRORS)
    .map((error) => diagnose(context, error, { ...choices, isOneOfSeveral: all.length > 1 }));
  const {
    cause = 'unrecognized',
    detail,
    message = infoOn({ cause }).meaning,
    candidates = [],
  } = errors[0] ?? {};
  const omitted = all.length - errors.length;
  return { ...envelopeOf(context.snapshot), cause, detail, message, candidates, errors, omitted };
}
