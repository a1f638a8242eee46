// The losses that can be simulated, and their syntax.
import {
  membershipsOf,
  type Installation,
  type Membership,
} from '@/lib/analysis/ownership/memberships';
import { unique } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { UserError } from '@/lib/base/errors';
import { listOf, nearMatches, sentences } from '@/lib/base/words';
import { ZONE_LABEL } from '@/lib/model/inputs/kubernetes';
import { referenceKey } from '@/lib/model/inputs/scopes';
import { unreadInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS, type InputName } from '@/lib/model/snapshot/inputs';
import type { KubeObject } from '@/lib/model/snapshot/objects';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { hasSeveralVersions } from '@/lib/questions/versions/removal';

interface KindOfLoss {
  /** What follows the kind in `without`. */
  readonly form: string;
  readonly noun: string;
  /** If one of these is unknown, so is whether a name exists. */
  readonly inputs: readonly InputName[];
  /** Only those that have to do with a webhook or its backend are read. */
  readonly isOfBackends?: true;
}

const OF_BACKENDS = { form: 'NAMESPACE/NAME', inputs: ['services'], isOfBackends: true } as const;

const LOSSES = {
  node: { form: 'NAME', noun: 'node', inputs: ['nodes'] },
  zone: { form: 'NAME', noun: 'zone', inputs: ['nodes'] },
  pod: { ...OF_BACKENDS, noun: 'pod', inputs: ['pods', 'endpointslices'] },
  namespace: { form: 'NAME', noun: 'namespace', inputs: ['namespaces'] },
  service: { ...OF_BACKENDS, noun: 'Service' },
  release: { ...OF_BACKENDS, noun: 'Helm release' },
  application: { ...OF_BACKENDS, form: 'NAME', noun: 'Argo CD application' },
  kustomization: { ...OF_BACKENDS, noun: 'Flux Kustomization' },
  helmrelease: { ...OF_BACKENDS, noun: 'Flux HelmRelease' },
  configuration: { form: 'TYPE/NAME', noun: 'configuration', inputs: CONFIGURATION_INPUTS },
  version: { form: 'PLURAL.GROUP/VERSION', noun: 'version', inputs: ['customresourcedefinitions'] },
} satisfies Record<string, KindOfLoss>;

export type LossKind = keyof typeof LOSSES;

export interface Loss {
  readonly kind: LossKind;
  /** All that follows the kind. */
  readonly name: string;
}

const KINDS = Object.keys(LOSSES) as LossKind[];
const FORMS = KINDS.map((kind) => `${kind}/${LOSSES[kind].form}`);
const MAX_LOSSES = 1000;

export function lossText({ kind, name }: Loss): string {
  return `${kind}/${name}`;
}

export function describeLoss({ kind, name }: Loss): string {
  return `${LOSSES[kind].noun} ${name}`;
}

export function namesOfKind(losses: readonly Loss[], wanted: LossKind): Set<string> {
  return new Set(losses.filter(({ kind }) => kind === wanted).map(({ name }) => name));
}

/** The object's place in each installation that is among the losses. */
export function lostMemberships(object: KubeObject, losses: readonly Loss[]): Membership[] {
  return membershipsOf(object).filter(({ kind, name }) =>
    losses.some((loss) => loss.kind === kind && loss.name === name),
  );
}

const knownNames = derived((snapshot: Snapshot): Record<LossKind, readonly string[]> => {
  const { nodes, pods, services, workloads, configurations } = snapshot;
  const endpoints = snapshot.endpointSlices.flatMap(({ metadata: { namespace }, endpoints = [] }) =>
    endpoints.map(({ nodeName, targetRef }) => ({
      nodeName,
      pod: targetRef?.name && referenceKey({ namespace, name: targetRef.name }),
    })),
  );
  const names = (...lists: (string | undefined)[][]): string[] =>
    unique(lists.flat().flatMap((name) => name || [])).sort();
  const memberships = [
    ...configurations.map(({ object }) => object),
    ...services,
    ...workloads,
    ...snapshot.crds,
  ].flatMap(membershipsOf);
  const installed = (wanted: Installation['kind']): string[] =>
    names(memberships.filter(({ kind }) => kind === wanted).map(({ name }) => name));
  return {
    node: names(
      nodes.map(({ metadata }) => metadata.name),
      pods.map(({ spec }) => spec?.nodeName),
      endpoints.map(({ nodeName }) => nodeName),
    ),
    zone: names(nodes.map(({ metadata }) => metadata.labels?.[ZONE_LABEL])),
    pod: names(
      pods.map(({ metadata }) => referenceKey(metadata)),
      endpoints.map(({ pod }) => pod),
    ),
    namespace: names(
      snapshot.namespaces.map(({ metadata }) => metadata.name),
      services.map(({ metadata }) => metadata.namespace),
    ),
    service: names(services.map(({ metadata }) => referenceKey(metadata))),
    release: installed('release'),
    application: installed('application'),
    kustomization: installed('kustomization'),
    helmrelease: installed('helmrelease'),
    configuration: names(configurations.map(({ type, name }) => `${type}/${name}`)),
    version: names(
      snapshot.resources
        .filter(hasSeveralVersions)
        .flatMap(({ name, versions }) => versions.map((each) => `${name}/${each.name}`)),
    ),
  };
});

/** Everything that `without` accepts. */
export function possibleLosses(snapshot: Snapshot): string[] {
  return KINDS.flatMap((kind) =>
    knownNames(snapshot)[kind].map((name) => lossText({ kind, name })),
  );
}

function unknownName(snapshot: Snapshot, loss: Loss): UserError {
  const { kind, name } = loss;
  const known = knownNames(snapshot)[kind];
  const near = nearMatches(name, known);
  const offered = (near.length > 0 ? near : known).map((each) => lossText({ kind, name: each }));
  const { inputs, isOfBackends }: KindOfLoss = LOSSES[kind];
  const among =
    kind === 'version'
      ? 'the CRDs that have several'
      : isOfBackends && 'the webhooks and their backends';
  return new UserError(
    sentences(
      `No ${describeLoss(loss)} is known${among ? ` among ${among}` : ''}.`,
      unreadInputs(snapshot, inputs)?.reason,
      offered.length > 0 && `${near.length > 0 ? 'Similar' : 'Known'}: ${listOf(offered, 6)}.`,
    ),
    'not-found',
  );
}

function readLoss(snapshot: Snapshot, text: string): Loss {
  const [first = '', ...rest] = text.split('/');
  const kind = KINDS.find((each) => each === first.toLowerCase());
  const name = rest.join('/');
  if (kind && knownNames(snapshot)[kind].includes(name)) return { kind, name };
  if (kind && name) throw unknownName(snapshot, { kind, name });

  const similar = listOf(nearMatches(text, possibleLosses(snapshot), 3));
  throw new UserError(
    sentences(
      `"${text}" does not name something to lose. The forms are ${listOf(FORMS, Infinity)}.`,
      similar && `Similar: ${similar}.`,
    ),
  );
}

/** Each text holds one loss, or several with commas between. */
export function readLosses(snapshot: Snapshot, texts: readonly string[]): Loss[] {
  const each = unique(texts.flatMap((text) => text.split(',')).map((text) => text.trim()));
  if (each.length > MAX_LOSSES) throw new UserError(`Name at most ${MAX_LOSSES} things to lose.`);
  return each.map((text) => readLoss(snapshot, text));
}
