// Kubernetes objects, reduced to the fields that Hookscope reads.
import type * as kinds from '@/lib/model/inputs/all';

export type * from '@/lib/model/inputs/all';
export type * from '@/lib/model/inputs/pod-spec';
export * from '@/lib/model/inputs/kubernetes';

type Kinds = typeof kinds;
type ObjectOf<Name extends keyof Kinds> = Parameters<Kinds[Name]['trim']>[0];

export type ClusterObject = ObjectOf<keyof Kinds>;
export type Kind = ClusterObject['kind'];

/** The lists that descriptors ask a snapshot to have. Each is sorted by `objectKey`. */
export type ObjectLists = {
  readonly [Name in keyof Kinds as NonNullable<Kinds[Name]['list']>]: readonly ObjectOf<Name>[];
};
