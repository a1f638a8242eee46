import { indexBy } from '@/lib/base/collections';
import type { Capture } from '@/lib/model/snapshot/capture';
import {
  CONFIGURATION_INPUTS,
  INPUT_KINDS,
  isKnown,
  OBJECT_INPUTS,
  POLICY_INPUTS,
  REQUIRED_INPUTS,
  type Input,
  type InputName,
  type ObjectInput,
} from '@/lib/model/snapshot/inputs';
import { objectKey, type ClusterObject, type ServiceObject } from '@/lib/model/snapshot/objects';
import { DiscoveryFeed } from './discovery-feed';
import type { FeedContext } from './feed';
import { inputStateOf, waitingFor } from './input-state';
import { ObjectFeed } from './object-feed';
import { onlyReferredTo, referencesOf, type Reference } from './references';
import { requestPath, scopesFor, type Selection } from './selection';

interface Reading {
  readonly input: Input;
  readonly objects: readonly ClusterObject[];
}

/** Every supported Kubernetes serves the other inputs, as v1. */
const DISCOVERED_INPUTS: readonly InputName[] = [...POLICY_INPUTS, 'certificates'];

const REFERRING_INPUTS = OBJECT_INPUTS.filter((name) => REQUIRED_INPUTS.includes(name));
const OPTIONAL_INPUTS = OBJECT_INPUTS.filter((name) => !REQUIRED_INPUTS.includes(name));

const NOTHING_SERVED: Capture['discovery'] = [];

/** Runs the feeds that a cluster calls for, and puts what they hold together. */
export class Gatherer {
  private readonly discovery: DiscoveryFeed;
  /** For each input, its feeds by request path. */
  private readonly feeds = new Map<ObjectInput, Map<string, ObjectFeed>>();
  private objects: readonly ClusterObject[] = [];
  private objectsByKey = new Map<string, ClusterObject>();
  private wasSilent = false;
  private readonly startedAt = Date.now();

  constructor(
    private readonly id: string,
    private readonly context: FeedContext,
  ) {
    const onChange = (): void => {
      this.spreadSilence();
      context.onChange();
    };
    this.discovery = new DiscoveryFeed({ ...context, onChange }).start();
  }

  /** The state now. Also starts and stops feeds, to follow what is referred to. */
  capture(): Capture {
    const required = REFERRING_INPUTS.map((name) =>
      this.follow(name, [{ input: name, version: 'v1' }]),
    );
    const readings = [...required, ...this.readOptional(required)];
    const inputs = [
      inputStateOf('discovery', [this.discovery]),
      ...readings.map(({ input }) => input),
    ];
    this.remember(readings.flatMap(({ objects }) => objects));
    return {
      cluster: {
        id: this.id,
        source: 'live',
        observedAt: this.observedAt(inputs),
        serverVersion: this.discovery.serverVersion,
      },
      complete: true,
      inputs,
      // Left out, it would stand for the built-in resources, as it does for files.
      discovery: this.discovery.served ?? NOTHING_SERVED,
      objects: this.objects,
    };
  }

  stop(): void {
    this.discovery.stop();
    for (const feed of this.objectFeeds()) feed.stop();
    this.context.client.close();
  }

  private objectFeeds(): ObjectFeed[] {
    return [...this.feeds.values()].flatMap((feeds) => [...feeds.values()]);
  }

  private readOptional(required: readonly Reading[]): Reading[] {
    const references = referencesOf(required.flatMap(({ objects }) => objects));
    const configurations = required
      .map(({ input }) => input)
      .filter(({ resource }) => CONFIGURATION_INPUTS.includes(resource));
    const blocker = configurations.some(isKnown)
      ? configurations.find(({ state }) => state === 'loading')
      : configurations[0];

    // Services come before workloads, which are picked by their selectors.
    let services: readonly ServiceObject[] = [];
    return OPTIONAL_INPUTS.map((name) => {
      const wanted = references[name];
      if (wanted && blocker) return { input: waitingFor(name, blocker), objects: [] };
      const reading = this.readServed(name, wanted);
      if (!wanted) return reading;
      const objects = onlyReferredTo(reading.objects, wanted, services);
      if (name === 'services') services = objects as ServiceObject[];
      return { ...reading, objects };
    });
  }

  private readServed(input: ObjectInput, references?: readonly Reference[]): Reading {
    const scopes = references ? scopesFor(input, references) : [{}];
    const version = DISCOVERED_INPUTS.includes(input) ? this.servedVersion(input) : 'v1';
    const selections = version ? scopes.map((scope) => ({ input, version, ...scope })) : [];
    const reading = this.follow(input, selections);
    if (version) return reading;

    const state: Input = this.discovery.served
      ? { resource: input, state: 'absent' }
      : waitingFor(input, inputStateOf('discovery', [this.discovery]));
    return { input: state, objects: [] };
  }

  /** Discovery lists a group's preferred version first. */
  private servedVersion(input: ObjectInput): string | undefined {
    return this.discovery.served?.find(
      ({ group, resources }) =>
        group === INPUT_KINDS[input].group && resources.some(({ resource }) => resource === input),
    )?.version;
  }

  /** Makes these selections the input's feeds, and reads what they hold so far. */
  private follow(name: ObjectInput, selections: readonly Selection[]): Reading {
    const before = this.feeds.get(name) ?? new Map<string, ObjectFeed>();
    const after = new Map<string, ObjectFeed>();
    for (const selection of selections) {
      const path = requestPath(selection);
      after.set(path, before.get(path) ?? this.startFeed(selection));
    }
    for (const [path, feed] of before) if (!after.has(path)) feed.stop();
    this.feeds.set(name, after);

    const feeds = [...after.values()];
    const input = inputStateOf(name, feeds);
    const isWithdrawn = input.state === 'forbidden' && !isKnown(input);
    return {
      input,
      objects: isWithdrawn ? [] : feeds.flatMap((feed) => [...feed.objects.values()]),
    };
  }

  private startFeed(selection: Selection): ObjectFeed {
    const onChange = (): void => {
      const changesApis = selection.input === 'customresourcedefinitions';
      if (changesApis && !feed.failure && feed.currentAt) this.discovery.refreshSoon();
      this.context.onChange();
    };
    const feed = new ObjectFeed({ ...this.context, onChange }, selection, (key) =>
      this.objectsByKey.get(key),
    );
    return feed.start();
  }

  /** A lost heartbeat tells of dead watches long before their own deadlines do. */
  private spreadSilence(): void {
    const { failure } = this.discovery;
    const isSilent = failure?.kind === 'silent';
    if (isSilent && !this.wasSilent) for (const feed of this.objectFeeds()) feed.interrupt(failure);
    this.wasSilent = isSilent;
  }

  /** Keeps the array's identity while it holds the same objects. */
  private remember(objects: readonly ClusterObject[]): void {
    const known = new Set(this.objects);
    if (objects.length === known.size && objects.every((object) => known.has(object))) return;
    this.objects = objects;
    this.objectsByKey = indexBy(objects, objectKey);
  }

  /** The clock stops when a required input goes stale. */
  private observedAt(inputs: readonly Input[]): string {
    const [staleSince] = inputs
      .filter(({ resource }) => REQUIRED_INPUTS.includes(resource))
      .flatMap((input) => input.staleSince ?? [])
      .sort();
    const signs = [this.discovery, ...this.objectFeeds()].map(({ currentAt }) => currentAt ?? 0);
    return staleSince ?? new Date(Math.max(this.startedAt, ...signs)).toISOString();
  }
}
