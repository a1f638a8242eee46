import { listOf } from '@/lib/base/words';
import type { WebhookType } from './snapshot';

/** A binding's `validationActions`, with the type of its policy. */
export interface Enforcement {
  readonly type: WebhookType;
  readonly actions: readonly string[];
}

/** Without Deny, a validating policy lets every request through, whatever it finds. */
export function enforces({ type, actions }: Enforcement): boolean {
  return type === 'mutating' || actions.includes('Deny');
}

/** What a binding does, in the words that every page and export uses. */
export function describeEnforcement({ type, actions }: Enforcement): string {
  if (type === 'mutating') return 'mutates';
  if (actions.includes('Deny')) return 'denies';
  const verbs = actions.map((action) => `${action.toLowerCase()}s`);
  return verbs.length > 0 ? `not enforced: only ${listOf(verbs)}` : 'not enforced';
}
