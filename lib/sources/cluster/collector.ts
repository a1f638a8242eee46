import { isDeepStrictEqual } from 'node:util';
import { haveSameItems } from '@/lib/base/collections';
import { memoize, resultKeeper } from '@/lib/base/memoize';
import { blockedWorkloads, missingAmong } from '@/lib/model/inputs/event-sampling';
import type { Reference, Referenced } from '@/lib/model/inputs/input-kind';
import { anyMutatesReplicaSets, referenceKey, servicesNamedBy } from '@/lib/model/inputs/scopes';
import type { Capture, ClusterInfo } from '@/lib/model/snapshot/capture';
import {
  CONFIGURATION_INPUTS,
  INPUT_KINDS,
  inputOfKind,
  isKnown,
  OBJECT_INPUTS,
  REQUIRED_INPUTS,
  type Input,
  type ObjectInput,
} from '@/lib/model/snapshot/inputs';
import type {
  ClusterObject,
  ConfigurationObject,
  CrdObject,
  EventObject,
} from '@/lib/model/snapshot/objects';
import { DiscoveryFeed } from './discovery-feed';
import type { FeedContext } from './feed';
import { InputReader, NO_OBJECTS, type Reading } from './input-reader';
import { inputStateOf, dependingOn, waitingFor } from './input-state';
import type { ObjectFeed } from './object-feed';
import { RewriteLog } from './rewrite-log';

type Objects = readonly ClusterObject[];

const blockedBy = memoize((events: readonly EventObject[]) => blockedWorkloads(events));

const NOTHING_SERVED: Capture['discovery'] = [];
const NOTHING_REFERENCED: Referenced = {
  configurations: [],
  mutatesReplicaSets: false,
  backends: [],
  services: [],
  endpointSlices: [],
  blocked: [],
};

/** The same array while it is made of the same lists. */
const keepJoined = resultKeeper<Objects>();

/** Narrowed inputs are listed by the names in configurations, so they wait for those. */
function blockerAmong(configurations: readonly Input[]): Input | undefined {
  return configurations.some(isKnown)
    ? configurations.find(({ state }) => state === 'loading')
    : configurations[0];
}

/** Runs the feeds that a cluster calls for, and puts what they hold together. */
export class Collector {
  private readonly discovery: DiscoveryFeed;
  private readonly readers = new Map<ObjectInput, InputReader>();
  private referring: { readonly lists: readonly Objects[]; readonly referenced: Referenced } = {
    lists: [],
    referenced: NOTHING_REFERENCED,
  };
  /** The backends whose EndpointSlices were last listed. */
  private listedBackends: readonly Reference[] = [];
  private last?: Pick<Capture, 'cluster' | 'inputs'> & { readonly steady: readonly Objects[] };
  private blocked = NOTHING_REFERENCED.blocked;
  private readonly rewrites = new RewriteLog();
  private wasSilent = false;
  private readonly startedAt = Date.now();

  constructor(
    private readonly id: string,
    private readonly context: FeedContext,
  ) {
    const onChange = (): void => {
      this.interruptIfSilent();
      context.onChange();
    };
    this.discovery = new DiscoveryFeed({ ...context, onChange }).start();
  }

  /** The state now. Also starts and stops feeds, to follow what is referred to. */
  capture(): Capture {
    const { readings, pending, deleted } = this.readAll();
    const inputs = [
      inputStateOf('discovery', [this.discovery]),
      ...readings.map(({ input }) => input),
    ];
    const lists = readings.map(({ objects }) => objects);
    const rewritten = this.rewrites.update(
      this.referring.referenced.configurations,
      performance.now(),
    );
    return {
      cluster: this.clusterInfo(inputs, readings),
      complete: true,
      inputs,
      // Never undefined, which would mean the built-in resources, as it does for files.
      discovery: this.discovery.served ?? NOTHING_SERVED,
      // `concat` is many times faster than `flat`.
      objects: keepJoined(this, lists, () => NO_OBJECTS.concat(...lists)),
      ...(deleted.length > 0 && { deleted }),
      ...(rewritten.length > 0 && { rewritten }),
      ...(pending.length > 0 && {
        pending: pending.map((each) => ({ kind: 'Service', name: referenceKey(each) })),
      }),
    };
  }

  stop(): void {
    this.discovery.stop();
    for (const reader of this.readers.values()) reader.stop();
    this.context.client.close();
  }

  private objectFeeds(): ObjectFeed[] {
    return [...this.readers.values()].flatMap((reader) => reader.feeds());
  }

  /** Reads configurations, CRDs and Services first, since the other inputs' scopes depend on them. */
  private readAll(): { readings: Reading[]; pending: readonly Reference[]; deleted: string[] } {
    const readings = new Map<ObjectInput, Reading>();
    let referenced = NOTHING_REFERENCED;
    let blocker: Input | undefined = undefined;
    const read = (name: ObjectInput): Reading => {
      const waits = INPUT_KINDS[name].scope === 'whole-cluster' ? undefined : blocker;
      const reading =
        readings.get(name) ??
        (waits
          ? { input: waitingFor(name, waits), objects: NO_OBJECTS }
          : this.readServed(name, referenced));
      readings.set(name, reading);
      return reading;
    };

    // This list takes longest, so it is asked for first.
    const crds = read('customresourcedefinitions');
    const configurations = (CONFIGURATION_INPUTS as readonly ObjectInput[]).map(read);
    blocker = blockerAmong(configurations.map(({ input }) => input));
    referenced = this.referencedOf(configurations, crds);
    const [services, slices] = [read('services'), read('endpointslices')];
    referenced = {
      ...referenced,
      mutatesReplicaSets: anyMutatesReplicaSets([
        ...referenced.configurations,
        ...read('mutatingadmissionpolicies').objects,
      ]),
      services: services.objects,
      endpointSlices: slices.objects,
      blocked: this.blockedIn(read('events')),
    } as Referenced;
    return {
      readings: OBJECT_INPUTS.map((name) => {
        const [reading, { scope }] = [read(name), INPUT_KINDS[name]];
        if (scope === 'whole-cluster' || !scope.followsServices) return reading;
        return { ...reading, input: dependingOn(reading.input, [services.input, slices.input]) };
      }),
      pending: this.unlisted(referenced.backends, slices),
      deleted: missingAmong(referenced.blocked, (kind) => {
        const { objects, isListed } = read(inputOfKind(kind));
        return isListed ? objects : undefined;
      }),
    };
  }

  private blockedIn({ objects }: Reading): Referenced['blocked'] {
    const blocked = blockedBy(objects as readonly EventObject[]);
    if (!isDeepStrictEqual(blocked, this.blocked)) this.blocked = blocked;
    return this.blocked;
  }

  private referencedOf(configurations: readonly Reading[], crds: Reading): Referenced {
    const lists = [...configurations, crds].map(({ objects }) => objects);
    if (haveSameItems(lists, this.referring.lists)) return this.referring.referenced;

    const before = this.referring.referenced;
    const backends = servicesNamedBy(lists.flat() as (ConfigurationObject | CrdObject)[]);
    const referenced = {
      ...NOTHING_REFERENCED,
      configurations: configurations.flatMap(({ objects }) => objects as ConfigurationObject[]),
      backends: isDeepStrictEqual(backends, before.backends) ? before.backends : backends,
    };
    this.referring = { lists, referenced };
    return referenced;
  }

  /** New backends whose EndpointSlices have not been listed yet. */
  private unlisted(backends: readonly Reference[], slices: Reading): readonly Reference[] {
    if (!slices.isBehind) {
      if (isKnown(slices.input)) this.listedBackends = backends;
      return [];
    }
    const listed = new Set(this.listedBackends.map(referenceKey));
    return backends.filter((backend) => !listed.has(referenceKey(backend)));
  }

  private readServed(name: ObjectInput, referenced: Referenced): Reading {
    const reader = this.readerOf(name);
    const version = INPUT_KINDS[name].discovered ? this.servedVersion(name) : 'v1';
    if (version) return reader.read(version, referenced);

    reader.stop();
    const input: Input = this.discovery.served
      ? { resource: name, state: 'absent' }
      : waitingFor(name, inputStateOf('discovery', [this.discovery]));
    return { input, objects: NO_OBJECTS };
  }

  /** Discovery lists a group's preferred version first. */
  private servedVersion(input: ObjectInput): string | undefined {
    return this.discovery.served?.find(
      ({ group, resources }) =>
        group === INPUT_KINDS[input].group && resources.some(({ resource }) => resource === input),
    )?.version;
  }

  private readerOf(name: ObjectInput): InputReader {
    const onChange = (): void => {
      const changesApis =
        name === 'customresourcedefinitions' &&
        reader.feeds().some(({ failure, currentAt }) => !failure && currentAt);
      if (changesApis) this.discovery.refreshSoon();
      this.context.onChange();
    };
    const reader = this.readers.get(name) ?? new InputReader(name, { ...this.context, onChange });
    this.readers.set(name, reader);
    return reader;
  }

  /** When the discovery poll times out, the watches are dead too. Restart them before their deadlines. */
  private interruptIfSilent(): void {
    const { failure } = this.discovery;
    const isSilent = failure?.kind === 'silent';
    if (isSilent && !this.wasSilent) for (const feed of this.objectFeeds()) feed.interrupt(failure);
    this.wasSilent = isSilent;
  }

  /** If only Events changed, `observedAt` moves once a heartbeat: each move reruns all that reads it. */
  private clusterInfo(inputs: readonly Input[], readings: readonly Reading[]): ClusterInfo {
    const { heartbeat, republish } = this.context.timings;
    const { version } = this.discovery;
    const observedAt = this.observedAt(inputs);
    const clockOffsetSeconds = this.context.client.clock.offsetMs / 1000 || undefined;
    const steady = readings
      .filter(({ input }) => input.resource !== 'events')
      .map(({ objects }) => objects);
    const last = this.last;
    const isAsBefore =
      last &&
      haveSameItems(steady, last.steady) &&
      isDeepStrictEqual(inputs, last.inputs) &&
      clockOffsetSeconds === last.cluster.clockOffsetSeconds &&
      version?.serverVersion === last.cluster.serverVersion &&
      version?.emulatedVersion === last.cluster.emulatedVersion &&
      Math.abs(Date.parse(observedAt) - Date.parse(last.cluster.observedAt)) <
        Math.min(heartbeat, republish);
    if (isAsBefore) return last.cluster;
    const cluster: ClusterInfo = {
      id: this.id,
      source: 'live',
      observedAt,
      ...(clockOffsetSeconds && { clockOffsetSeconds }),
      ...version,
    };
    this.last = { cluster, inputs, steady };
    return cluster;
  }

  /** The last time that any feed was confirmed, or else when a required input went stale. */
  private observedAt(inputs: readonly Input[]): string {
    const [staleSince] = inputs
      .filter(({ resource }) => REQUIRED_INPUTS.includes(resource))
      .flatMap((input) => input.staleSince ?? [])
      .sort();
    const confirmedAt = [this.discovery, ...this.objectFeeds()].map(
      ({ currentAt }) => currentAt ?? 0,
    );
    const time = staleSince ? Date.parse(staleSince) : Math.max(this.startedAt, ...confirmedAt);
    // These times lie in the future after the clock was set back.
    return new Date(Math.min(time, Date.now()) + this.context.client.clock.offsetMs).toISOString();
  }
}
