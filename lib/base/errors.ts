export type ErrorCode =
  | 'bad-input'
  | 'too-large'
  | 'too-many-requests'
  | 'not-found'
  | 'unknown-cluster'
  | 'unauthorized'
  | 'forbidden'
  | 'unavailable';

/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    message: string,
    readonly code: ErrorCode = 'bad-input',
  ) {
    super(message);
  }
}

/** Next.js bundles its own copy of this module, so `instanceof UserError` would miss some. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
