// Which kinds the files record. Few tools dump a whole cluster, and what they leave out is not absent.
import { isRecord, unique } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { count, listOf, sentences } from '@/lib/base/words';
import { admissionErrorOf } from '@/lib/model/inputs/event-sampling';
import type { InvalidManifest } from '@/lib/model/snapshot/capture';
import {
  CONFIGURATION_INPUTS,
  INPUT_KINDS,
  inputOf,
  OBJECT_INPUTS,
  REQUIRED_INPUTS,
  type Input,
  type ObjectInput,
} from '@/lib/model/snapshot/inputs';
import { objectKey, type ClusterObject } from '@/lib/model/snapshot/objects';
import { isDiagnostic, referencedIn } from './diagnostics';
import type { Candidate } from './find-objects';
import type { Located } from './located';
import { isRancherList } from './rancher';
import { metadataOf, wasStored } from './untyped';

/** What a file shows of how it was made. */
export interface Provenance {
  /** The kinds that were asked for, even if the cluster had none. */
  readonly listed: readonly ObjectInput[];
  /** It has the API server's own lists, as `kubectl cluster-info dump` saves them: one for each kind. */
  readonly hasTypedLists: boolean;
  readonly isRancher: boolean;
  /** Some objects were saved without their kind. */
  readonly hasUntyped: boolean;
  /** It has Nodes or Events from a cluster, which nobody keeps as manifests. */
  readonly isFromCluster: boolean;
  /** These three count objects of every kind, even those that Hookscope does not read. */
  readonly objectCount: number;
  readonly namespaces: readonly string[];
  readonly heartbeats: readonly number[];
}

interface Dump {
  readonly objects: readonly ClusterObject[];
  readonly invalid: readonly InvalidManifest[];
  readonly files: readonly Provenance[];
  readonly complete: boolean;
}

const ADMISSION_INPUTS = OBJECT_INPUTS.filter((name) => REQUIRED_INPUTS.includes(name));
const CLUSTER_STATE: readonly (ObjectInput | undefined)[] = ['nodes', 'events'];
const getCommand = (inputs: readonly string[]): string => `kubectl get -A -o json ${inputs.join()}`;

function listedBy({ value }: Located): ObjectInput[] {
  if (!isRecord(value)) return [];
  const { apiVersion, kind, items } = value;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !kind.endsWith('List')) {
    return [];
  }
  const input = inputOf({ apiVersion, kind: kind.slice(0, -'List'.length) });
  if (input) return [input];
  // kubectl's List does not say what was asked for. The advised command asks for Namespaces too.
  const hasNamespaces = [items].flat().some((item) => isRecord(item) && item.kind === 'Namespace');
  return hasNamespaces ? ADMISSION_INPUTS : [];
}

/** Kubelets and leaders renew these all the time, so the newest tells when a dump was taken. */
function heartbeatsIn(object: unknown): number[] {
  if (!isRecord(object)) return [];
  const { kind, spec, status } = object;
  const conditions = kind === 'Node' && isRecord(status) ? [status.conditions].flat() : [];
  return [
    ...conditions.filter(isRecord).map(({ lastHeartbeatTime }) => lastHeartbeatTime),
    kind === 'Lease' && isRecord(spec) && spec.renewTime,
  ].flatMap((time) => (typeof time === 'string' && Date.parse(time)) || []);
}

export function provenanceOf(documents: Located[], candidates: readonly Candidate[]): Provenance {
  const listed = unique(documents.flatMap(listedBy));
  const namespaces = candidates.map(({ located }) => metadataOf(located.value).namespace);
  const hasTypedLists = listed.some((input) => CLUSTER_STATE.includes(input));
  return {
    listed,
    hasTypedLists,
    isRancher: documents.some(isRancherList),
    hasUntyped: candidates.some(({ untyped }) => untyped),
    isFromCluster:
      hasTypedLists ||
      candidates.some(
        ({ input, located }) => CLUSTER_STATE.includes(input) && wasStored(located.value),
      ),
    objectCount: candidates.length,
    namespaces: unique(namespaces).filter((each) => typeof each === 'string'),
    heartbeats: candidates.flatMap(({ located }) => heartbeatsIn(located.value)),
  };
}

function recordedIn({ objects, invalid, files }: Dump): Set<string | undefined> {
  return new Set([
    ...objects.map(inputOf),
    ...invalid.map(({ input }) => input),
    ...files.flatMap(({ listed }) => listed),
  ]);
}

/** An audit of it would find no webhook, and so nothing wrong. */
export function refuseWithoutConfigurations(dump: Dump): void {
  const recorded = recordedIn(dump);
  if (CONFIGURATION_INPUTS.some((input) => recorded.has(input))) return;
  const holdsAudited = [...ADMISSION_INPUTS, 'namespaces'].some((input) => recorded.has(input));
  const isDump =
    dump.files.some((file) => file.isFromCluster || file.hasUntyped) ||
    (dump.complete && !holdsAudited);
  if (!isDump) return;
  const refusals = dump.objects.filter(
    (object) => object.kind === 'Event' && admissionErrorOf(object),
  ).length;
  throw new UserError(
    sentences(
      'This dump holds no webhook configurations, so it cannot show whether webhooks work.',
      refusals > 0 && `It has ${count(refusals, 'Event')} of requests that admission refused.`,
      '"kubectl cluster-info dump" and most support bundles leave them out. Add this output to it:',
      getCommand([...ADMISSION_INPUTS, 'namespaces']),
    ),
  );
}

/** Collectors take some namespaces only. Returns those of backends from which the dump has nothing. */
function uncollectedNamespaces({ objects, files }: Dump): string[] {
  if (!files.some((file) => file.hasTypedLists || file.isRancher)) return [];
  const collected = new Set(files.flatMap(({ namespaces }) => namespaces));
  const wanted = unique(referencedIn(objects).backends.flatMap(({ namespace }) => namespace ?? []));
  return wanted.filter((namespace) => !collected.has(namespace));
}

function isLeftOut(resource: ObjectInput, { objects, files }: Dump): boolean {
  const { diagnostic } = INPUT_KINDS[resource];
  if (diagnostic === 'never-none' || (diagnostic && !objects.some(isDiagnostic))) return true;
  // One of the two is there, and they are never asked for apart.
  if (CONFIGURATION_INPUTS.includes(resource)) return false;
  if (files.some(({ hasTypedLists }) => hasTypedLists)) return true;
  // This Service always has an EndpointSlice.
  const isApiService = (object: ClusterObject): boolean =>
    objectKey(object) === 'Service/default/kubernetes';
  return resource === 'endpointslices' && objects.some(isApiService);
}

/** What is missing from a dump is taken to be absent, so an invalid object would be a false alarm. */
function lostObject(resource: ObjectInput, dump: Dump): InvalidManifest | undefined {
  // No finding rests on an Event being absent.
  if (REQUIRED_INPUTS.includes(resource) || resource === 'events') return undefined;
  return dump.invalid.find(({ input }) => input === resource);
}

export function inputsOf(dump: Dump): { inputs: Input[]; notes: string[] } {
  const present = new Set(dump.objects.map(inputOf));
  const recorded = recordedIn(dump);
  const uncollected = dump.complete ? uncollectedNamespaces(dump) : [];
  const noBackends = `The dump holds nothing from ${listOf(uncollected)}, where backends run.`;

  function stateOf(resource: ObjectInput): Omit<Input, 'resource'> {
    const { kind, diagnostic, namespaced } = INPUT_KINDS[resource];
    if (!dump.complete) {
      if (present.has(resource)) return { state: 'synced' };
      return { state: 'absent', message: `The manifests hold no ${kind}.` };
    }
    const lost = lostObject(resource, dump);
    if (lost) return { state: 'error', message: lost.message };
    if (uncollected.length > 0 && namespaced && !diagnostic) {
      return { state: 'not-recorded', message: noBackends };
    }
    const isRecorded =
      present.has(resource) || (recorded.has(resource) && diagnostic !== 'never-none');
    return isRecorded || !isLeftOut(resource, dump)
      ? { state: 'synced' }
      : { state: 'not-recorded', message: `The dump holds no ${kind}.` };
  }

  const inputs = OBJECT_INPUTS.map((resource) => ({ resource, ...stateOf(resource) }));
  const needed = inputs
    .filter(({ state }) => state === 'not-recorded')
    .map(({ resource }) => resource)
    .filter((resource) => [...ADMISSION_INPUTS, 'services', 'endpointslices'].includes(resource));
  const cause = uncollected.length > 0 ? noBackends : `The dump lacks ${listOf(needed)}.`;
  return {
    inputs: [{ resource: 'discovery', state: 'synced' }, ...inputs],
    notes: needed.length > 0 ? [`${cause} Add this output to it: ${getCommand(needed)}`] : [],
  };
}
