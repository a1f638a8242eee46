// What a loss might break without Hookscope being able to tell.
import { describeStaticManifests } from '@/lib/analysis/evidence/static-manifests';
import { healthOf } from '@/lib/analysis/health/backend';
import { listOf, sentences } from '@/lib/base/words';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS, type InputName } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import {
  backendName,
  unknownInputs,
  type Backend,
  type Snapshot,
} from '@/lib/model/snapshot/snapshot';
import { drainsNodes } from './drain';
import type { Sides } from './harm';
import { namesOfKind, releaseOf, type Loss, type LossKind } from './losses';
import { backendsInUse, readyPlaces, type Place } from './placement';

function about(backends: readonly Backend[], say: (names: string) => string): string | undefined {
  return backends.length > 0 ? say(listOf(backends.map(backendName))) : undefined;
}

/** Backends that may or may not go down with a node or a zone. */
export function unplacedBackends(snapshot: Snapshot, by: keyof Place): string | undefined {
  const unplaced = backendsInUse(snapshot).filter(
    (backend) =>
      healthOf(snapshot, backend).state === 'up' &&
      readyPlaces(snapshot, backend).every((place) => !place[by]),
  );
  return about(
    unplaced,
    (names) => `No ${by} is known for the ${by === 'node' ? 'endpoints' : 'nodes'} of ${names}.`,
  );
}

export function unseenBackends(snapshot: Snapshot): (string | undefined)[] {
  if (!snapshot.complete) return ['Manifests do not show what is running, or where.'];
  const unseen = backendsInUse(snapshot).filter(
    (backend) => healthOf(snapshot, backend).state === 'unknown',
  );
  const unread = describeUnknownInputs(unknownInputs(snapshot, ['services', 'endpointslices']));
  return [
    about(
      unseen.filter(({ service }) => !service),
      (names) => `It is unknown what runs behind a URL: ${names}.`,
    ),
    about(
      unseen.filter(({ service }) => service),
      (names) => sentences(`The pods behind ${names} are unknown.`, unread),
    ),
  ];
}

/** A snapshot from before releases were recorded names none on any Service. */
function unclaimedServices({ after }: Sides, releases: ReadonlySet<string>): string | undefined {
  const namespaces = [...releases].map((name) => name.split('/')[0]);
  const unclaimed = backendsInUse(after).filter((backend) => {
    const service = lookup(after).services.get(backendName(backend));
    return service && !releaseOf(service) && namespaces.includes(service.metadata.namespace);
  });
  return about(
    unclaimed,
    (names) => `No release is recorded for Service ${names}, so it is taken to stay.`,
  );
}

export function blindSpotsOf(sides: Sides, losses: readonly Loss[]): string[] {
  const { before, after } = sides;
  const loses = (kind: LossKind): boolean => losses.some((loss) => loss.kind === kind);
  const unread = (lead: string, names: readonly InputName[]): string => {
    const reason = describeUnknownInputs(unknownInputs(before, names));
    return reason && `${lead} ${reason}`;
  };
  return [
    ...(losses.every(({ kind }) => kind === 'configuration') ? [] : unseenBackends(after)),
    (loses('node') || loses('zone')) && unplacedBackends(after, loses('zone') ? 'zone' : 'node'),
    unclaimedServices(sides, namesOfKind(losses, 'release')),
    unread('Some webhooks are unknown.', CONFIGURATION_INPUTS),
    unread('Which namespaces are affected is unknown.', ['namespaces']),
    losses.some(drainsNodes) &&
      unread('Whether a PodDisruptionBudget would hold up a drain is unknown.', [
        'poddisruptionbudgets',
        'pods',
      ]),
    describeStaticManifests(before),
  ].flatMap((text) => text || []);
}
