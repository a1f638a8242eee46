// Why a sign-in broke off, from what `openid-client` throws.
import * as client from 'openid-client';
import { isRecord, own } from '@/lib/base/collections';
import { messageOf } from '@/lib/base/errors';

const MAX_QUOTE_LENGTH = 300;

const WRONG_CLIENT =
  "The provider does not accept Hookscope's client id or secret. The secret may have expired.";

/** By OAuth error code. */
const CAUSES: Readonly<Record<string, string>> = {
  access_denied: 'The provider did not let you in. You may not be assigned to this application.',
  invalid_scope:
    'The provider refuses a scope that Hookscope asks for, usually "groups". Give the client that scope, or set --oidc-scope "openid email profile".',
  invalid_client: WRONG_CLIENT,
  unauthorized_client: WRONG_CLIENT,
};

/** Messages and the OAuth error code only: the rest of such an error may hold tokens. */
export function technicalReason(error: unknown): string {
  const { cause, error: code } = error as { cause?: unknown; error?: unknown };
  const details = [cause instanceof Error && cause.message, typeof code === 'string' && code];
  return [messageOf(error), ...details].filter(Boolean).join(': ').slice(0, MAX_QUOTE_LENGTH);
}

/** Unset if the provider did not answer. */
export function discoveryCause(error: unknown): string | undefined {
  if (!(error instanceof client.ClientError)) return undefined;
  const { cause } = error;
  if (cause instanceof Response && cause.status >= 400 && cause.status < 500) {
    return `The provider answers ${cause.status} when asked for its configuration. Check --oidc-issuer.`;
  }
  if (isRecord(cause) && cause.attribute === 'issuer' && isRecord(cause.body)) {
    const issuer = String(cause.body.issuer).slice(0, MAX_QUOTE_LENGTH);
    return `The provider calls itself ${issuer}, and --oidc-issuer must be the same.`;
  }
  return undefined;
}

/** Unset unless the provider said no. */
export function signInCause(error: unknown): string | undefined {
  if (error instanceof client.WWWAuthenticateChallengeError) return WRONG_CLIENT;
  if (error instanceof client.ResponseBodyError) return causeOf(error.error);
  if (!(error instanceof client.AuthorizationResponseError)) return undefined;
  // This description came through the browser, so it is no secret from the viewer.
  const words = error.error_description?.slice(0, MAX_QUOTE_LENGTH);
  return words ? `${causeOf(error.error)} It says: ${words}` : causeOf(error.error);
}

function causeOf(code: string): string {
  return own(CAUSES, code) ?? `The provider answered "${code.slice(0, MAX_QUOTE_LENGTH)}".`;
}
