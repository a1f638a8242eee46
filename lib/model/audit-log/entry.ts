// What is kept of one request in the API server's audit log, whichever form the log came in.

export interface PatchOperation {
  readonly op: string;
  /** A JSON pointer. */
  readonly path: string;
  /** It may be a credential. */
  readonly value?: unknown;
}

export interface MutatorCall {
  readonly configuration: string;
  readonly webhook: string;
  /** 1 for a reinvocation. */
  readonly round: number;
  /** Also false after a denial or a failed call. */
  readonly mutated: boolean;
  readonly failedOpen: boolean;
  /** Recorded only from the level Request up. */
  readonly patch?: readonly PatchOperation[];
}

/** A validation that failed under a binding that audits and does not deny. */
export interface AuditedFailure {
  readonly policy: string;
  readonly binding: string;
  readonly message: string;
}

export interface AuditEntry {
  /** The same on each line about one request. A client may choose it, and so send it twice. */
  readonly id: string;
  /** When the request arrived, in milliseconds. */
  readonly time: number;
  readonly verb: string;
  /** Whom admission saw: with impersonation, the impersonated user. */
  readonly user: string;
  /** The program that its User-Agent names. */
  readonly client: string;
  /** `plural.group`. Empty for a path such as /healthz. */
  readonly resource: string;
  readonly group: string;
  readonly version: string;
  readonly subresource?: string;
  readonly namespace?: string;
  /** Unset where the API server generated it, unless the response was logged. */
  readonly name?: string;
  /** These three come from the object that was sent. */
  readonly kind?: string;
  readonly generateName?: string;
  readonly owner?: { readonly kind: string; readonly name: string };
  readonly dryRun: boolean;
  /** The HTTP status. Unset on the line that is written before the request is handled. */
  readonly code?: number;
  readonly error?: string;
  /** In call order. */
  readonly mutators: readonly MutatorCall[];
  readonly failedOpenValidators: readonly string[];
  readonly audited: readonly AuditedFailure[];
  readonly isDeprecated: boolean;
  /** The API server dropped its bodies, to stay within a limit of its own. */
  readonly isTruncated: boolean;
}

/** Lines that were left out. */
export interface Skipped {
  /** Cut short, or not an audit entry. */
  unreadable: number;
  tooLong: number;
}

export const MAX_ENTRY_MEGABYTES = 4;
