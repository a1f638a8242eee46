// What a change does to admission, as plain data. The timeline keeps these, so fields only ever grow.
import type { FailurePolicy, Operation } from '@/lib/model/snapshot/objects';
import type { WebhookType } from '@/lib/model/snapshot/snapshot';
import type { Shortfall } from './shortfalls';

/** How many names of one sort an effect keeps. */
export const MAX_NAMES = 20;

/** An effect is true of each of these resources, in each of these versions. */
export interface Extent {
  /** Names such as `pods/exec`. Only the first few, because a catch-all touches thousands. */
  readonly resources: readonly string[];
  readonly resourceCount: number;
  /** Empty for all that are served. */
  readonly versions: readonly string[];
}

export interface Namespaces {
  /** Only the first few. */
  readonly names: readonly string[];
  readonly count: number;
  /** There may be others, which were not read. */
  readonly partial: boolean;
}

export interface Stakes {
  /** Those that the guards select. Unset if they have no selector, or not all were read. */
  readonly namespaces?: Namespaces;
  /** Why no request is the safer or the less safe for it. */
  readonly idle?: 'audit-only' | 'no-namespace' | 'never-guarded';
}

export interface Calls extends Stakes {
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

/** Of guards that stay in their cells. `GuardChange` says what the fields mean. */
export interface GuardEffect extends Extent {
  readonly change: 'weakened' | 'strengthened';
  readonly reason: Shortfall;
  readonly type: WebhookType;
  /** Only the first few, as a sentence names them. */
  readonly guards: readonly string[];
  readonly guardCount: number;
  readonly namespaces: Namespaces;
}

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
  /** It looks like a loss, but another binding makes up for it. */
  readonly harmless?: true;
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

export type Effect = CoverageEffect | GuardEffect | SettingEffect | RenameEffect;
