import { lookup } from '@/lib/model/snapshot/lookup';
import { API_INPUTS, inputOf, OWNER_INPUTS } from '@/lib/model/snapshot/inputs';
import { splitApiVersion, type OwnerReference } from '@/lib/model/snapshot/objects';
import { provesAbsence, type Configuration, type Snapshot } from '@/lib/model/snapshot/snapshot';

export type OwnerState =
  'alive' | 'terminating' | 'missing' | 'replaced' | 'namespaced' | 'unknown-kind' | 'not-verified';

export interface Owner {
  readonly reference: OwnerReference;
  readonly state: OwnerState;
  /** What the garbage collector does, or will do, about this owner. */
  readonly consequence: string;
}

function stateOf(snapshot: Snapshot, reference: OwnerReference): OwnerState {
  const { group, version } = splitApiVersion(reference.apiVersion);
  const api = lookup(snapshot)
    .resourcesByKind.get(reference.kind.toLowerCase())
    ?.find(
      (each) =>
        each.group === group &&
        each.versions.some(({ name, served }) => served && name === version),
    );
  if (api?.namespaced) return 'namespaced';
  if (!api) {
    const certain =
      provesAbsence(snapshot, ...API_INPUTS) && !snapshot.unlistedGroups.includes(group);
    return certain ? 'unknown-kind' : 'not-verified';
  }

  const input = inputOf(reference);
  if (!input || !OWNER_INPUTS.includes(input) || !provesAbsence(snapshot, input)) {
    return 'not-verified';
  }
  const owner = lookup(snapshot).owners.get(`${reference.kind}/${reference.name}`)?.metadata;
  if (!owner) return 'missing';
  if (owner.uid && owner.uid !== reference.uid) return 'replaced';
  return owner.deletionTimestamp ? 'terminating' : 'alive';
}

function consequenceOf(state: OwnerState, others: readonly OwnerState[]): string {
  if (state === 'namespaced') {
    return 'A namespaced object cannot own a cluster-scoped one, so the garbage collector will never delete this configuration.';
  }
  if (state === 'unknown-kind') {
    return 'The garbage collector keeps this configuration for now. It will delete it if that kind is installed and the owner does not exist.';
  }
  if (others.includes('namespaced') || others.includes('unknown-kind')) {
    return 'The garbage collector leaves this configuration alone, because it cannot resolve another of its owners.';
  }

  const kept = others.some((other) => other !== 'missing' && other !== 'replaced');
  if (state === 'missing' || state === 'replaced') {
    return kept
      ? 'The garbage collector drops this reference, and keeps the configuration while another owner exists.'
      : 'The garbage collector will delete this configuration.';
  }
  if (kept) {
    return 'Deleting this owner leaves the configuration in place while another owner exists.';
  }
  return state === 'terminating'
    ? 'The garbage collector will delete this configuration once the owner is gone.'
    : 'Deleting this owner deletes the configuration.';
}

export function ownersOf(snapshot: Snapshot, { object }: Configuration): Owner[] {
  const owners = (object.metadata.ownerReferences ?? []).map((reference) => ({
    reference,
    state: stateOf(snapshot, reference),
  }));
  return owners.map((owner) => {
    const others = owners.filter((other) => other !== owner).map(({ state }) => state);
    return { ...owner, consequence: consequenceOf(owner.state, others) };
  });
}

export function ownerName({ kind, name }: OwnerReference): string {
  return `${kind} ${name}`;
}
