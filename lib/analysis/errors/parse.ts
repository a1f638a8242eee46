// Every repeat in these patterns is bounded or cannot overlap its neighbour, so none backtracks for long.
import { uniqueBy } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { CAUSES, DETAILS, infoOn, type Cause, type Detail, type Reason } from './causes';
import { failedRequestBefore, type FailedRequest } from './failed-request';
import { readPasted, squeeze } from './pasted-text';

export const MAX_ERROR_LENGTH = 256 * 1024;
const MAX_ERRORS = 20;
const MAX_QUOTE_LENGTH = 500;
/** How far to look, on each side of an error's opening words, for the rest of it. */
const REACH = 1500;

/** One admission error, and what the text around it says about the request. */
export interface ParsedError extends Reason {
  readonly quote: string;
  readonly webhook?: string;
  /** Without its query. */
  readonly url?: string;
  /** For a conversion: why the call failed. */
  readonly call?: Reason;
  readonly group?: string;
  readonly kind?: string;
  readonly policy?: string;
  /** With no white space in it. */
  readonly expression?: string;
  readonly request: FailedRequest;
}

const NAME = String.raw`["']{1,2}(?<webhook>[a-z0-9.-]{1,253})["']{1,2}`;

const SHAPES: readonly (readonly [Cause, RegExp])[] = [
  ['call-failed', new RegExp(`failedcalling(?:admission)?webhook${NAME}`, 'gi')],
  ['denied', new RegExp(`admissionwebhook${NAME}deniedtherequest`, 'gi')],
  ['dry-run-unsupported', new RegExp(`admissionwebhook${NAME}doesnotsupportdryrun`, 'gi')],
  [
    'policy-denied',
    /AdmissionPolicy'{1,2}(?<policy>[^']{1,253})'{1,2}(?:withbinding'{1,2}[^']{1,253}'{1,2})?deniedrequest/g,
  ],
  [
    'conversion-failed',
    /conversionwebhookfor(?<group>[a-z0-9.-]{1,253})\/\w{1,63},Kind=(?<kind>\w{1,63}?)(?:failed|returned)/g,
  ],
  ['condition-error', /(?<=isforbidden:\[?)expression'(?<expression>.{1,2000}?)'resultedinerror/g],
  // Kustomize words its own patch errors alike, so the API server's prefix must be there.
  [
    'patch-failed',
    /(?<=Internalerroroccurred:)(?:[a-z]{3,16}operationdoesnotapply|errorinremoveforpath)/g,
  ],
  [
    'request-timeout',
    /Timeout:requestdidnotcompletewithin|theserverwasunabletoreturnaresponseinthetimeallotted/g,
  ],
];

/** A URL that was cut short would point to the wrong namesake, so its end must be there. */
const URL_PATTERN = /Post["']{0,2}(https:\/\/[^"'?]{1,600})(?:\?|["']{1,2}:)/;

const SIGNS = (Object.keys(CAUSES) as Cause[]).flatMap((cause) =>
  (infoOn({ cause }).signs ?? []).map((sign) => ({ cause, sign: squeeze(sign) })),
);

/** The earliest sign wins: what follows it may be a quoted response, or the next line of a log. */
function reasonOfFailedCall(text: string): Reason {
  const [earliest] = SIGNS.filter(({ sign }) => text.includes(sign)).sort(
    (a, b) => text.indexOf(a.sign) - text.indexOf(b.sign),
  );
  const cause = earliest?.cause ?? 'call-failed';
  const detail = (Object.keys(DETAILS) as Detail[]).find(
    (each) =>
      DETAILS[each].of === cause &&
      DETAILS[each].signs.some((sign) => text.includes(squeeze(sign))),
  );
  return { cause, detail };
}

export function parseErrors(pasted: string): ParsedError[] {
  if (pasted.length > MAX_ERROR_LENGTH) {
    throw new UserError(
      `The text is longer than the limit of ${MAX_ERROR_LENGTH / 1024} KB. Paste only the error.`,
      'too-large',
    );
  }
  if (!pasted.trim()) throw new UserError('There is no error text to look at.');
  return parseMessage(pasted).slice(0, MAX_ERRORS);
}

/** Every error in the message of one Event or condition. It never throws. */
export function parseMessage(message: string): ParsedError[] {
  const { squeezed, quote } = readPasted(message);
  const found = SHAPES.flatMap(([cause, shape]) =>
    [...squeezed.matchAll(shape)].map((match) => ({ cause, match })),
  );
  found.sort((a, b) => a.match.index - b.match.index);

  const errors = found.map(({ cause, match }, position): ParsedError => {
    const end = Math.min(
      found[position + 1]?.match.index ?? Infinity,
      match.index + match[0].length + REACH,
    );
    const start = Math.max(found[position - 1]?.match.index ?? 0, match.index - REACH);
    const said = quote(match.index, end);
    const body = squeeze(said);
    const isCall = cause === 'call-failed' || cause === 'conversion-failed';
    return {
      ...match.groups,
      ...(cause === 'call-failed' ? reasonOfFailedCall(body) : { cause }),
      call: cause === 'conversion-failed' ? reasonOfFailedCall(body) : undefined,
      url: isCall ? URL_PATTERN.exec(body)?.[1] : undefined,
      quote: said.slice(0, MAX_QUOTE_LENGTH),
      request: failedRequestBefore(squeezed.slice(start, match.index)),
    };
  });
  const identity = (error: ParsedError): string => JSON.stringify({ ...error, quote: undefined });
  return uniqueBy(errors, identity);
}
