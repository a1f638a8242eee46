import type { InputName } from './inputs';

export const INPUT_STATES = [
  'synced',
  'loading',
  'stale',
  'forbidden',
  // The cluster does not serve this API, or partial manifests hold none of it.
  'absent',
  'error',
  // A snapshot or a dump was made without it.
  'not-recorded',
] as const;

export type InputState = (typeof INPUT_STATES)[number];

export interface Input {
  readonly resource: InputName;
  readonly state: InputState;
  readonly message?: string;
  /** With `error`: no credentials could be had, or the API server refused them. */
  readonly unauthenticated?: true;
  /** Set while the objects are only the last known ones: when they were last current. */
  readonly staleSince?: string;
  /** While loading. `total` is the API server's estimate. */
  readonly progress?: { readonly loaded: number; readonly total?: number };
}

/** Whether there is a whole list to judge by, be it a stale one. */
export function isKnown({ state, staleSince }: Input): boolean {
  return state === 'synced' || state === 'absent' || staleSince !== undefined;
}
