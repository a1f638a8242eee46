// The pods, nodes and zones whose loss alone would refuse writes.
import { selectsEverything } from '@/lib/analysis/admission/labels';
import { resourcePath } from '@/lib/analysis/admission/versioned-resource';
import { failingShare } from '@/lib/analysis/calls/state';
import { describeStaticManifests } from '@/lib/analysis/calls/static-manifests';
import { selectedNamespaces } from '@/lib/analysis/coverage/blast-radius';
import { callsOf, type WebhookCell } from '@/lib/analysis/coverage/coverage';
import { healthOf, looksHealthy } from '@/lib/analysis/health/backend';
import { versionsNeedingConversion } from '@/lib/analysis/health/conversion';
import { EVERYDAY_RESOURCES, everydayRank, optsIn } from '@/lib/analysis/outcome/affected';
import type { Analysis } from '@/lib/analysis/report/analysis';
import { groupBy, sumOf, unique } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { capitalize } from '@/lib/base/words';
import { buildSnapshot } from '@/lib/model/snapshot/build';
import { unreadInputs } from '@/lib/model/snapshot/input-messages';
import { CONFIGURATION_INPUTS } from '@/lib/model/snapshot/inputs';
import {
  backendName,
  portName,
  provesAbsence,
  type Backend,
  type Snapshot,
  type Webhook,
} from '@/lib/model/snapshot/snapshot';
import { applyLosses } from './apply-losses';
import { unplacedBackends, unseenBackends } from './blind-spots';
import { lossText, type Loss } from './losses';
import { backendsInUse, readyPlacements, zoneOf } from './placement';
import { recoveriesOf } from './recovery';
import { harmedWrites, stopsPods } from './writes';

export interface SinglePoint {
  /** As `without` takes it. */
  readonly loss: string;
  /** Larger things that take down the same backends: its node, or its zone. */
  readonly within: readonly string[];
  /** By how much their failure would refuse, most first. */
  readonly backends: readonly string[];
  readonly message: string;
  readonly stopsPods: boolean;
  /** The backends that could not come back unaided. */
  readonly stuck: readonly string[];
}

export interface SinglePoints {
  /** Worst first. */
  readonly ranked: readonly SinglePoint[];
  /** How many of lower rank were not simulated. */
  readonly omitted: number;
  readonly unknown: readonly string[];
}

const MAX_JUDGED = 10;
/** Likeliest to be lost first. */
const SIZES = ['pod', 'node', 'zone'] as const;

function weightOfCall({ target, operation }: WebhookCell): number {
  const name = resourcePath(target);
  if (name === 'pods' && operation === 'CREATE') return 10_000;
  if (EVERYDAY_RESOURCES.includes(name)) return 200 - 10 * everydayRank(name);
  return target.api.origin === 'built-in' ? 10 : 1;
}

/** How much would be refused if its calls failed. It orders the list, and is never shown. */
function weightOfWebhook(snapshot: Snapshot, webhook: Webhook): number {
  if (webhook.failurePolicy === 'Ignore' || failingShare(snapshot, webhook) === 'all') {
    return 0;
  }
  const selected =
    !selectsEverything(webhook.namespaceSelector) && provesAbsence(snapshot, 'namespaces')
      ? selectedNamespaces(snapshot, webhook).length / snapshot.namespaces.length
      : 1;
  // A few tenants' namespaces may be all that matters, so any namespace counts for much.
  const reach = selected > 0 ? 0.5 + selected / 2 : 0;
  const weight = sumOf(
    callsOf(snapshot, webhook),
    ({ cell }) => weightOfCall(cell) * (cell.target.api.namespaced ? reach : 1),
  );
  return optsIn(webhook.objectSelector) ? weight / 20 : weight;
}

/** The pod, the node and the zone that hold all of a backend's ready endpoints. */
function soleHosts(snapshot: Snapshot, backend: Backend, hasZones: boolean): Loss[] {
  if (!looksHealthy(healthOf(snapshot, backend))) return [];
  const placements = readyPlacements(snapshot, backend);
  return SIZES.flatMap((kind) => {
    const [name, ...others] = unique(placements.map((placement) => placement[kind]));
    if (!name || others.length > 0 || (kind === 'zone' && !hasZones)) return [];
    return { kind, name: kind === 'pod' ? `${backend.service?.namespace}/${name}` : name };
  });
}

interface Candidate {
  readonly loss: Loss;
  readonly within: readonly Loss[];
  readonly backends: readonly string[];
}

/** One pass over the backends, whatever the number of nodes. */
function candidatesIn(snapshot: Snapshot): Candidate[] {
  // The only zone is the whole cluster.
  const zones = snapshot.nodes.flatMap(({ metadata }) => zoneOf(snapshot, metadata.name) ?? []);
  const hasZones = unique(zones).length > 1;
  const webhooksAt = groupBy(snapshot.webhooks, ({ backend }) => portName(backend));
  const conversionsAt = groupBy(
    snapshot.resources.filter(
      (api) => api.conversion && versionsNeedingConversion(snapshot, api).length > 0,
    ),
    ({ conversion }) => conversion && portName(conversion),
  );

  const hosted = backendsInUse(snapshot).flatMap((backend) => {
    const hosts = soleHosts(snapshot, backend, hasZones);
    if (hosts.length === 0) return [];
    const weight =
      sumOf(webhooksAt.get(portName(backend)) ?? [], (webhook) =>
        weightOfWebhook(snapshot, webhook),
      ) + (conversionsAt.get(portName(backend))?.length ?? 0);
    return weight > 0 ? hosts.map((loss) => ({ loss, weight, backend: backendName(backend) })) : [];
  });

  const each = [...groupBy(hosted, ({ loss }) => lossText(loss)).values()]
    .map((alike) => ({
      loss: alike[0].loss,
      backends: unique(alike.toSorted((a, b) => b.weight - a.weight).map(({ backend }) => backend)),
      worst: Math.max(...alike.map(({ weight }) => weight)),
      total: sumOf(alike, ({ weight }) => weight),
    }))
    // By the total before the size, so that no loss ranks below one whose damage it includes.
    .sort((a, b) => b.worst - a.worst || b.total - a.total || sizeOf(a.loss) - sizeOf(b.loss));
  return [...groupBy(each, ({ backends }) => backends.join()).values()].map(
    ([first, ...larger]) => ({ ...first, within: larger.map(({ loss }) => loss) }),
  );
}

function sizeOf({ kind }: Loss): number {
  return SIZES.findIndex((size) => size === kind);
}

function judge(analysis: Analysis, { loss, within, backends }: Candidate): SinglePoint | undefined {
  const before = analysis.snapshot;
  const sides = { before, after: buildSnapshot(applyLosses(analysis, [loss]), before) };
  const { writes, clauses } = harmedWrites(sides);
  if (!clauses.refused) return undefined;
  const recoveries = recoveriesOf(sides, [loss]);
  return {
    loss: lossText(loss),
    within: within.map(lossText),
    // Those that refuse nothing do not rank a loss, but they go down with it.
    backends: unique([...backends, ...recoveries.map(({ backend }) => backend)]),
    message: `${capitalize(clauses.refused)}.`,
    stopsPods: writes.some(stopsPods),
    stuck: recoveries.filter(({ comesBack }) => comesBack === 'no').map(({ backend }) => backend),
  };
}

export const singlePointsOf = memoize((analysis: Analysis): SinglePoints => {
  const { snapshot } = analysis;
  const candidates = candidatesIn(snapshot);
  return {
    ranked: candidates.slice(0, MAX_JUDGED).flatMap((each) => judge(analysis, each) ?? []),
    omitted: Math.max(0, candidates.length - MAX_JUDGED),
    unknown: [
      ...unseenBackends(snapshot),
      unplacedBackends(snapshot, 'node'),
      snapshot.complete ? unreadInputs(snapshot, ['nodes'], 'Zones are unknown.') : undefined,
      unreadInputs(snapshot, CONFIGURATION_INPUTS),
    ]
      .flatMap((spot) => spot?.reason ?? [])
      .concat(describeStaticManifests(snapshot) ?? []),
  };
});
