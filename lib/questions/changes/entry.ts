// What the timeline keeps: plain JSON, worded only when it is shown. Fields only ever grow.
import type { Input } from '@/lib/model/snapshot/inputs';
import type { ApiVersion, Rule } from '@/lib/model/snapshot/snapshot';
import type { Effect } from '@/lib/questions/diff/effect';
import type { NewFinding } from '@/lib/questions/diff/finding-changes';

export type VersionState = Pick<ApiVersion, 'name' | 'served' | 'storage'>;

/** Whole, however long. A selector is in the syntax of `kubectl --selector`. */
export type FieldValue = string | number | readonly Rule[] | readonly VersionState[];

export interface FieldChange {
  readonly webhook?: string;
  readonly field: string;
  readonly from?: FieldValue;
  readonly to?: FieldValue;
}

export interface ObjectChange {
  readonly kind: string;
  readonly name: string;
  readonly action: 'created' | 'changed' | 'deleted';
  /** Null for one that `managedFields` does not show. Empty for endpoints, which nobody edits. */
  readonly managers: readonly (string | null)[];
  readonly fields: readonly FieldChange[];
  /** By name: a workload's Services, a binding's policy, or the guards that a Namespace moved past. */
  readonly affects?: readonly string[];
}

/** All that `managedFields` tells of a change. */
export interface Write {
  readonly at: string;
  readonly manager: string;
  readonly kind: string;
  readonly name: string;
}

export type FindingRef = Pick<NewFinding, 'id' | 'severity' | 'message' | 'wasFiring'>;

export interface ChangeEntry {
  readonly kind: 'change';
  /** When Hookscope saw it, or saw it last. */
  readonly at: string;
  readonly objects: readonly ObjectChange[];
  readonly effects: readonly Effect[];
  readonly newFindings: readonly FindingRef[];
  readonly resolvedFindings: readonly FindingRef[];
  /** How many objects, fields, effects and findings were left out to bound its size. */
  readonly omitted: number;
  /** It happened at some time during the gap before it. */
  readonly duringGap: boolean;
  /** Something was stored here that this release cannot read, such as a kind of entry that it lacks. */
  readonly unreadable?: true;
  /** Set when the very same change happened more than once. */
  readonly repeats?: {
    readonly count: number;
    readonly since: string;
    /** Oldest first. Only the latest, if there are very many. */
    readonly times: readonly string[];
  };
}

export interface GapEntry {
  readonly kind: 'gap';
  readonly from: string;
  /** Unset while it lasts. */
  readonly until?: string;
  /** The input whose loss began it. With neither this nor `blindSpot`, Hookscope was not running. */
  readonly input?: Pick<Input, 'resource' | 'state'>;
  /** Set if Hookscope was connected, but could not have seen an outage: why not. */
  readonly blindSpot?: string;
}

export type Entry = ChangeEntry | GapEntry;
