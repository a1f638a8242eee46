// What a loss might break without Hookscope being able to tell.
import { describeStaticManifests } from '@/lib/analysis/calls/static-manifests';
import { healthOf, looksHealthy } from '@/lib/analysis/health/backend';
import { membershipsOf } from '@/lib/analysis/ownership/memberships';
import { unique } from '@/lib/base/collections';
import { listOf } from '@/lib/base/words';
import { HELM_RESOURCE_POLICY } from '@/lib/model/inputs/trimming';
import { unreadInputs, type Unjudged } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import { lookup } from '@/lib/model/snapshot/lookup';
import type { KubeObject } from '@/lib/model/snapshot/objects';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';
import { drainsNodes } from './drain';
import type { BeforeAndAfter } from './harm';
import { lostMemberships, namesOfKind, type Loss, type LossKind } from './losses';
import { backendsInUse, readyPlacements, type Placement } from './placement';

function about(backends: readonly Backend[], say: (names: string) => string): Unjudged | undefined {
  const names = backends.map(backendName);
  return names.length > 0 ? { part: names.join(), reason: say(listOf(names)) } : undefined;
}

/** Backends whose node or zone is unknown, so they may or may not go down with one. */
export function unplacedBackends(snapshot: Snapshot, by: keyof Placement): Unjudged | undefined {
  const unplaced = backendsInUse(snapshot).filter(
    (backend) =>
      looksHealthy(healthOf(snapshot, backend)) &&
      readyPlacements(snapshot, backend).every((placement) => !placement[by]),
  );
  return about(
    unplaced,
    (names) => `No ${by} is known for the ${by === 'node' ? 'endpoints' : 'nodes'} of ${names}.`,
  );
}

/** Backends whose pods cannot be seen. */
export function unseenBackends(snapshot: Snapshot): (Unjudged | undefined)[] {
  if (!snapshot.complete) {
    return [{ part: 'backends', reason: 'Manifests do not show what is running, or where.' }];
  }
  const unseen = backendsInUse(snapshot).filter(
    (backend) => !healthOf(snapshot, backend).isObservable,
  );
  const urls = about(
    unseen.filter(({ service }) => !service),
    (names) => `It is unknown what runs behind a URL: ${names}.`,
  );
  const pods = about(
    unseen.filter(({ service }) => service),
    (names) => `The pods behind ${names} are unknown.`,
  );
  return [
    urls,
    pods && (unreadInputs(snapshot, ['services', 'endpointslices'], pods.reason) ?? pods),
  ];
}

/** A snapshot from before installers were recorded names none on any Service. */
function servicesWithoutInstaller(
  { before, after }: BeforeAndAfter,
  losses: readonly Loss[],
): Unjudged | undefined {
  const namespaces = [
    ...[...namesOfKind(losses, 'release')].map((name) => name.split('/')[0]),
    ...before.configurations
      .filter(({ object }) => lostMemberships(object, losses).length > 0)
      .flatMap(({ webhooks }) => webhooks.map(({ backend }) => backend.service?.namespace)),
  ];
  const unowned = backendsInUse(after).filter((backend) => {
    const service = lookup(after).services.get(backendName(backend));
    const isNearby = service && namespaces.includes(service.metadata.namespace);
    return isNearby && membershipsOf(service).length === 0;
  });
  return about(
    unowned,
    (names) => `No installer is recorded for Service ${names}, so it is taken to stay.`,
  );
}

function installedObjects(snapshot: Snapshot): KubeObject[] {
  const { configurations, policyObjects, bindings, services, workloads, crds, owners } = snapshot;
  const lists = [policyObjects, bindings, services, workloads, crds, owners];
  return unique([...configurations.map(({ object }) => object), ...lists.flat()]);
}

function doubtfulKeeps(before: Snapshot, losses: readonly Loss[]): Unjudged[] {
  return installedObjects(before).flatMap((object) => {
    const { doubt, isDeleted } = lostMemberships(object, losses).find((each) => each.doubt) ?? {};
    if (!doubt) return [];
    const part = `${object.kind} ${object.metadata.name}`;
    const reason = `${part} is taken to ${isDeleted ? 'go' : 'stay'}. Helm keeps it only if \`helm get manifest\` shows ${HELM_RESOURCE_POLICY}: keep, and ${doubt}.`;
    return { part, reason };
  });
}

/** Flux's own objects are not read, so nothing tells which of them holds which. */
function nestedHelmReleases(after: Snapshot): Unjudged | undefined {
  const all = installedObjects(after).flatMap(membershipsOf);
  const names = all.filter(({ kind }) => kind === 'helmrelease').map(({ name }) => name);
  const reason = `The Kustomization may also hold HelmRelease ${listOf(names, 3)}, which is taken to stay.`;
  return names.length > 0 ? { part: 'HelmReleases', reason } : undefined;
}

export function blindSpotsOf(sides: BeforeAndAfter, losses: readonly Loss[]): Unjudged[] {
  const { before, after } = sides;
  const loses = (kind: LossKind): boolean => losses.some((loss) => loss.kind === kind);
  const staticManifests = describeStaticManifests(before);
  return [
    ...(losses.every(({ kind }) => kind === 'configuration') ? [] : unseenBackends(after)),
    (loses('node') || loses('zone')) && unplacedBackends(after, loses('zone') ? 'zone' : 'node'),
    servicesWithoutInstaller(sides, losses),
    ...doubtfulKeeps(before, losses),
    loses('kustomization') && nestedHelmReleases(after),
    unreadInputs(before, CONFIGURATION_INPUTS, 'Some webhooks are unknown.'),
    unreadInputs(before, ['namespaces'], 'Which namespaces are affected is unknown.'),
    losses.some(drainsNodes) &&
      unreadInputs(
        before,
        ['poddisruptionbudgets', 'pods'],
        'Whether a PodDisruptionBudget would hold up a drain is unknown.',
      ),
    staticManifests && { part: 'static manifests', reason: staticManifests },
  ].flatMap((spot) => spot || []);
}
