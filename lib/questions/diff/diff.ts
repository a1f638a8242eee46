import { envelopeOf, type Envelope } from '@/lib/analysis/report/analysis';
import type { VersionRemoval } from '@/lib/questions/versions/removal';
import type { Comparison } from './compare';
import { canComparePolicies } from './counterparts';
import { coverageChanges, type CoverageChanges } from './coverage-changes';
import { describeBreak } from './describe-break';
import { describeEffect, type EffectSentence } from './describe-effect';
import { effectsOf } from './effects-of';
import { findingChanges, type FindingChanges } from './finding-changes';
import type { LeftOut } from './left-out';
import { knowsNamespaces } from './namespaces';
import { schemaChanges, schemaDoubts, type SchemaChange } from './schema-changes';

export interface Diff extends Envelope, FindingChanges {
  readonly before: Envelope['cluster'];
  /** What was assumed, or casts doubt on the comparison. */
  readonly notes: readonly string[];
  /** What the manifests leave out of their installation. The rest of the diff takes it to stay. */
  readonly leftOut: readonly LeftOut[];
  /** The stored versions that proposed CRDs drop, which the API server would refuse. */
  readonly refusedRemovals: readonly VersionRemoval[];
  readonly news: readonly EffectSentence[];
  readonly coverage: CoverageChanges;
  readonly schema: readonly (SchemaChange & { readonly message: string })[];
  /** What of the schemas was not recorded, or cannot be judged. */
  readonly schemaDoubts: readonly string[];
  /** False if either side could not read the admission policies. */
  readonly policiesCompared: boolean;
  /** False if either side may have namespaces that were not read. */
  readonly namespacesCompared: boolean;
}

export function diff(comparison: Comparison): Diff {
  const { before, after, notes = [], leftOut = [], refusedRemovals = [] } = comparison;
  const coverage = coverageChanges(before.snapshot, after.snapshot);
  return {
    ...envelopeOf(after.snapshot),
    before: envelopeOf(before.snapshot).cluster,
    notes,
    leftOut,
    refusedRemovals,
    news: effectsOf(coverage, before.snapshot, after.snapshot).map(describeEffect),
    coverage,
    schema: schemaChanges(before.snapshot, after.snapshot).map((change) => ({
      ...change,
      message: describeBreak(change.crd, [change.version], change),
    })),
    schemaDoubts: schemaDoubts(before.snapshot, after.snapshot),
    policiesCompared: canComparePolicies(before.snapshot, after.snapshot),
    namespacesCompared: knowsNamespaces(before.snapshot, after.snapshot),
    ...findingChanges(comparison),
  };
}
