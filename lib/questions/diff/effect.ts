// What a change does to admission, as plain data. The timeline keeps these, so fields only ever grow.
import type { FailurePolicy, Operation } from '@/lib/model/snapshot/objects';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';

/** An effect is true of each of these resources, in each of these versions. */
export interface Extent {
  /** Names such as `pods/exec`. Only the first few, because a catch-all touches thousands. */
  readonly resources: readonly string[];
  readonly resourceCount: number;
  /** Empty for all that are served. */
  readonly versions: readonly string[];
}

export interface Calls {
  readonly operations: readonly Operation[];
  readonly webhooks: readonly string[];
  readonly policies: readonly string[];
}

/** Each `change` is a list of `CoverageChanges`, which says what it and the flags mean. */
export type CoverageOutcome =
  | (Calls & { readonly change: 'lost'; readonly type: WebhookType; readonly unguarded: boolean })
  | (Calls & {
      readonly change: 'gained';
      readonly type: WebhookType;
      readonly conditional: boolean;
    })
  | (Calls & { readonly change: 'bypassed' | 'narrowed' | 'widened' })
  | { readonly change: 'added' }
  | { readonly change: 'removed' };

export type CoverageEffect = Extent & CoverageOutcome;

export interface SettingOwner {
  readonly kind: 'webhook' | 'policy' | 'binding';
  readonly name: string;
}

interface Setting<Field, Value> {
  readonly change: 'setting';
  readonly owner: SettingOwner;
  readonly field: Field;
  readonly from: Value;
  readonly to: Value;
}

export type SettingEffect =
  | Setting<'failurePolicy', FailurePolicy>
  | Setting<'validationActions', readonly string[]>
  | Setting<'namespaceSelector' | 'objectSelector' | 'matchConditions', string>;

/** Of a webhook that does the same job under another name. */
export interface RenameEffect {
  readonly change: 'renamed';
  readonly from: string;
  readonly to: string;
}

export type Effect = CoverageEffect | SettingEffect | RenameEffect;
