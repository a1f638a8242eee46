// Every repeat in these patterns is bounded or cannot overlap its neighbour, so none backtracks for long.
import { uniqueBy } from '@/lib/base/collections';
import { oneLine } from '@/lib/base/words';
import { FAILED_PATCH } from '@/lib/model/inputs/trimming';
import { isDenial, type Cause, type ErrorReason } from './causes';
import { engineOf, type Engine } from './denial';
import { reasonOfFailedCall } from './failed-call';
import { failedRequestBefore, requestByKyverno, type FailedRequest } from './failed-request';
import { invalidFieldsIn, type InvalidField } from './invalid-fields';
import { readPasted, squeeze, squeezedPattern } from './pasted-text';

const MAX_QUOTE_LENGTH = 500;
/** How far to look, on each side of an error's opening words, for the rest of it. */
const REACH = 1500;

/** One admission error, and what the text around it says about the request. */
export interface ParsedError extends ErrorReason {
  readonly quote: string;
  readonly webhook?: string;
  /** Without its query. */
  readonly url?: string;
  /** Of the webhook, where the error tells. */
  readonly type?: string;
  readonly configuration?: string;
  /** For a conversion: why the call failed. */
  readonly call?: ErrorReason;
  readonly group?: string;
  readonly kind?: string;
  readonly policy?: string;
  readonly binding?: string;
  /** For a denial: the denier's own words, on one line. They are untrusted text. */
  readonly message?: string;
  readonly engine?: Engine;
  /** For an invalid pod. */
  readonly invalidFields?: readonly InvalidField[];
  /** For a conflict: the field manager that owns the field. */
  readonly manager?: string;
  /** With no white space in it. */
  readonly expression?: string;
  readonly request: FailedRequest;
}

const QUOTE = `["'\`]{1,2}`;
const NAME = `${QUOTE}(?<webhook>[a-z0-9.-]{1,253})${QUOTE}`;

const POD_UPDATE =
  'pod updates may not (change fields|add or remove containers)|existing toleration can not be modified';

/** The words with which each kind of error opens. */
const OPENINGS: readonly (readonly [Cause, string])[] = [
  ['call-failed', `[Ff]ailed calling (admission)? webhook ${NAME}`],
  ['denied', `[Aa]dmission webhook ${NAME} denied the request`],
  ['dry-run-unsupported', `[Aa]dmission webhook ${NAME} does not support dry run`],
  ['patch-not-allowed', `[Aa]dmission webhook ${NAME} attempted to modify the object`],
  [
    'policy-denied',
    `(ValidatingAdmissionP|MutatingAdmissionP|[Pp])olicy ${QUOTE}(?<policy>[^"']{1,253})${QUOTE}` +
      `(with binding ${QUOTE}(?<binding>[^"']{1,253})${QUOTE})? denied request`,
  ],
  [
    'conversion-failed',
    String.raw`conversion webhook for (?<group>[a-z0-9.-]{1,253})/\w{1,63}, Kind=(?<kind>\w{1,63}?) (failed|returned)`,
  ],
  [
    'condition-error',
    String.raw`expression(?<=is forbidden: \[?expression) '(?<expression>(?:(?!is forbidden:).){1,2000}?)' resulted in error`,
  ],
  [
    'patch-failed',
    // Kustomize words its own patch errors alike, so the API server's prefix must be there.
    `(?<=Internal error occurred:) (${FAILED_PATCH})`,
  ],
  ['immutable-field-mutated', POD_UPDATE],
  [
    'mutation-made-invalid',
    // A webhook may word its own denial like this.
    `Pod(?<!the request: Pod) ${QUOTE}[a-z0-9.-]{0,253}${QUOTE} is invalid:` +
      `(?=[[*]?(spec|metadata))(?!.{0,600}?(${POD_UPDATE}))`,
  ],
  // "Would violate" is only a warning, and "It violates" is part of a denial by Kyverno.
  ['pod-security-denied', `(?<!It)violates PodSecurity ${QUOTE}`],
  [
    'security-constraint-denied',
    'unable to validate against any (pod security policy|security context constraint)|' +
      'PodSecurityPolicy: unable to (admit|validate) pod|no providers available to validate pod request',
  ],
  [
    'quota-denied',
    String.raw`(?<=is forbidden: \[?)((exceeded|failed) quota:|(m(ax|in)imum [\w./-]{1,63} usage|\w{1,20} max limit to request ratio) per (Container|Pod))`,
  ],
  [
    'stored-version-removed',
    String.raw`status\.storedVersions\[\d{1,3}\]: Invalid value: [^:]{1,70}: (must appear in|missing from) spec\.versions|` +
      String.raw`request to convert CR (from|to) an invalid group/version: (?<group>[a-z0-9.-]{1,253})`,
  ],
  [
    'conversion-config-rejected',
    String.raw`spec\.conversion\.(webhookClientConfig|conversionReviewVersions(?<!webhookClientConfig.{1,200})): (Forbidden|Required value)`,
  ],
  [
    'call-slow',
    String.raw`Call (?<type>mutating|validating) webhook${QUOTE} configuration:(?<configuration>[^,]{1,253}),webhook:(?<webhook>[a-z0-9.-]{1,253}),`,
  ],
  [
    'request-timeout',
    `admission plugin ${QUOTE}(?<type>Mutating|Validating)AdmissionWebhook${QUOTE} failed to complete`,
  ],
  [
    'ca-bundle-rejected',
    String.raw`(spec\.conversion\.)?(webhookC|webhook\.c)lientConfig\.caBundle: Invalid value`,
  ],
  [
    'apply-conflict',
    `conflicts? with ${QUOTE}(?<manager>[^"']{1,128})${QUOTE}[^"']{0,300}?` +
      String.raw`(\.webhooks(\[name=${NAME}\])?|\.spec\.conversion)`,
  ],
  [
    'request-timeout',
    // After a webhook's name, these words are that backend's answer.
    `(Timeout: request did not complete within|the server was unable to return a response in the time allotted)` +
      `(?<!calling (admission)? webhook ${QUOTE}[a-z0-9.-]{1,253}${QUOTE}: (failed to call webhook:)? (Timeout|the server)[^:]{0,60}(:[a-z]{1,30})?)`,
  ],
];

const SHAPES = OPENINGS.map(([cause, words]) => ({ cause, shape: squeezedPattern(words, 'g') }));

/** The words that narrow a cause. The first that fits counts. */
const DETAIL_SIGNS = (
  [
    [
      'policy-denied',
      'policy-misconfigured',
      'denied request: (failed to configure|compilation (error|failed)|.{0,40} not yet synced)',
    ],
    [
      'policy-denied',
      'expression-error',
      "denied request: expression '.{1,1400}' resulted in error",
    ],
    ['stored-version-removed', 'objects-unreadable', '^request to convert CR from'],
    ['stored-version-removed', 'managed-fields-stale', '^request to convert CR to'],
  ] as const
).map(([cause, detail, words]) => ({ reason: { cause, detail }, sign: squeezedPattern(words) }));

/** A URL that was cut short would point to the wrong webhook of that name, so its end must be there. */
const URL_PATTERN = /Post["']{0,2}(https:\/\/[^"'?]{1,600})(?:\?|["']{1,2}:)/;

function reasonOf(cause: Cause, body: string): ErrorReason {
  if (cause === 'call-failed') return reasonOfFailedCall(body);
  const narrower = DETAIL_SIGNS.find(
    ({ reason, sign }) => reason.cause === cause && sign.test(body),
  );
  return narrower?.reason ?? { cause };
}

function denialIn(paragraph: string, webhook = ''): Pick<ParsedError, 'message' | 'engine'> {
  const words = paragraph.replace(/^:\s*/, '');
  return {
    message: oneLine(words).slice(0, MAX_QUOTE_LENGTH) || undefined,
    engine: engineOf(webhook, words),
  };
}

/** Every error in a text, in order and with its repeats. */
export function parseAll(text: string): ParsedError[] {
  const { squeezed, paragraph } = readPasted(text);
  const found = SHAPES.flatMap(({ cause, shape }) =>
    Array.from(squeezed.matchAll(shape), (match) => ({ cause, match })),
  );
  found.sort((a, b) => a.match.index - b.match.index);

  return found.map(({ cause, match }, position) => {
    const end = Math.min(
      found[position + 1]?.match.index ?? Infinity,
      match.index + match[0].length + REACH,
    );
    const start = Math.max(found[position - 1]?.match.index ?? 0, match.index - REACH);
    const said = oneLine(paragraph(match.index, end));
    const body = squeeze(said);
    const isCall = cause === 'call-failed' || cause === 'conversion-failed';
    return {
      ...match.groups,
      ...(isDenial(cause) &&
        denialIn(paragraph(match.index + match[0].length, end), match.groups?.webhook)),
      ...reasonOf(cause, body),
      call: cause === 'conversion-failed' ? reasonOfFailedCall(body) : undefined,
      invalidFields: cause === 'mutation-made-invalid' ? invalidFieldsIn(said) : undefined,
      url: isCall ? URL_PATTERN.exec(body)?.[1] : undefined,
      quote: said.slice(0, MAX_QUOTE_LENGTH),
      request: {
        ...failedRequestBefore(squeezed.slice(start, match.index)),
        ...(match.groups?.webhook?.includes('kyverno') && requestByKyverno(body)),
      },
    };
  });
}

/** Each distinct error in the message of one Event or condition. It never throws. */
export function parseMessage(message: string): ParsedError[] {
  return uniqueBy(parseAll(message), (error) => JSON.stringify({ ...error, quote: undefined }));
}
