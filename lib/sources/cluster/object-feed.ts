import { isDeepStrictEqual } from 'node:util';
import { withoutPacking } from '@/lib/model/inputs/trim-crd';
import { INPUT_KINDS, type Input } from '@/lib/model/snapshot/inputs';
import {
  apiVersionOf,
  objectKey,
  type ClusterObject,
  type KubeObject,
} from '@/lib/model/snapshot/objects';
import { trimObject } from '@/lib/model/snapshot/trim';
import { ReadFailure, refusalOf, type Status } from './failure';
import { Feed, pause, type FeedContext } from './feed';
import { internCrd } from './intern';
import { listPages } from './list-pages';
import { ObjectStore, type StoreFilter } from './object-store';
import { requestPath, type Selection } from './selection';

type WatchEvent =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; readonly object: ClusterObject }
  | { readonly type: 'ERROR'; readonly object: Status };

/** A slow list is repeated less often, so that the API server is busy with it a tenth of the time. */
const PAUSES_PER_LIST = 10;

/** Ignores `managedFields` where trimming left only a timestamp, so that a no-op write is no change. */
function isSameButForLastWrite(a: KubeObject, b: KubeObject): boolean {
  const untimed = (object: KubeObject): KubeObject => {
    const { managedFields, ...metadata } = object.metadata;
    const isOnlyTime = managedFields?.every(({ manager }) => manager === undefined);
    return isOnlyTime ? { ...object, metadata } : object;
  };
  return isDeepStrictEqual(untimed(a), untimed(b));
}

/** The part of an `InputReader` that its feeds call. */
export interface FeedOwner {
  /** Lets an object keep its identity when it moves from one feed to another. */
  held(key: string): ClusterObject | undefined;
  /** Whether the object would be in a capture now. */
  keeps(object: ClusterObject): boolean;
}

/** Like client-go's Reflector: a paged list of one selection, then one watch after another. */
export class ObjectFeed extends Feed {
  objects = new ObjectStore();
  progress?: Input['progress'];
  isPolled = false;
  /** Where the next watch starts. */
  private resourceVersion?: string;

  constructor(
    context: FeedContext,
    readonly selection: Selection,
    private readonly owner: FeedOwner,
    private readonly filter?: StoreFilter,
  ) {
    super(context);
  }

  protected async read(signal: AbortSignal): Promise<void> {
    // After an outage the cluster may have been restored to an earlier resourceVersion.
    const hadOutage =
      this.failure && !['forbidden', 'credentials', 'throttled'].includes(this.failure.kind);
    const mustList = !this.resourceVersion || hadOutage;
    const startedAt = performance.now();
    if (mustList) await this.list(signal);
    if (this.context.mode === 'once') return;
    const listMs = performance.now() - startedAt;
    try {
      await this.watch(signal);
    } catch (error) {
      if (!(error instanceof ReadFailure && error.kind === 'forbidden')) throw error;
      // The next round lists, and so finds out whether that is forbidden too.
      this.resourceVersion = undefined;
      if (mustList) await this.waitForNextList(listMs, signal);
    }
  }

  private async waitForNextList(listMs: number, signal: AbortSignal): Promise<void> {
    this.setPolled(true);
    this.confirm();
    await pause(Math.max(this.context.timings.poll, PAUSES_PER_LIST * listMs), signal);
    signal.throwIfAborted();
  }

  private setPolled(isPolled: boolean): void {
    if (isPolled === this.isPolled) return;
    this.isPolled = isPolled;
    this.context.onChange();
  }

  private async list(signal: AbortSignal): Promise<void> {
    const listed = new ObjectStore(this.filter);
    let resourceVersion: string | undefined;
    this.progress = undefined;
    for await (const { metadata, items } of listPages(
      this.context.client,
      this.selection,
      signal,
    )) {
      for (const item of items ?? []) listed.put(this.trim(item));
      resourceVersion = metadata.resourceVersion;
      // A filtered store's size is not the number of items listed.
      if (this.filter) continue;
      const { remainingItemCount: remaining } = metadata;
      this.progress = { loaded: listed.size, total: remaining && listed.size + remaining };
      this.context.onChange();
    }
    this.objects = listed;
    this.resourceVersion = resourceVersion;
    // After a failure, a list alone does not confirm the feed: its watch must work too.
    if (this.currentAt === undefined) this.confirm();
    else this.currentAt = Date.now();
    this.context.onChange();
  }

  private async watch(signal: AbortSignal): Promise<void> {
    const { client, timings } = this.context;
    // Jitter keeps the watches from all reconnecting in the same moment.
    const timeoutSeconds = Math.ceil((timings.watch * (1 + Math.random() / 3)) / 1000);
    const path = requestPath(this.selection, {
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: this.resourceVersion,
      timeoutSeconds,
    });
    const lines = await client.stream(path, signal, timeoutSeconds * 1000 + timings.watchGrace);
    this.setPolled(false);
    const settledAt = performance.now() + timings.watchSettle;
    const settling = setTimeout(() => this.confirm(), timings.watchSettle);
    try {
      for await (const line of lines) this.apply(JSON.parse(line) as WatchEvent);
    } finally {
      clearTimeout(settling);
    }
    if (performance.now() < settledAt) {
      throw new ReadFailure('other', `${client.server} closes each watch at once.`);
    }
    this.confirm();
  }

  private apply({ type, object }: WatchEvent): void {
    if (type === 'ERROR') {
      const refusal = refusalOf(object, this.context.client.server);
      if (refusal.kind !== 'throttled') this.resourceVersion = undefined;
      throw refusal;
    }
    this.resourceVersion = object.metadata.resourceVersion;
    this.confirm();
    if (type === 'BOOKMARK') return;

    const before = this.objects.get(objectKey(object));
    const after = type === 'DELETED' ? undefined : this.trim(object);
    const hasChanged = after ? this.objects.put(after) : this.objects.delete(objectKey(object));
    // Objects that nothing refers to are stored for later, but need no new capture.
    const isKept = [before, after].some((each) => each && this.owner.keeps(each));
    if (hasChanged && isKept) this.context.onChange();
  }

  /** Gives the object that is already known, if nothing that matters has changed. */
  private trim(item: ClusterObject): ClusterObject {
    const { input, version } = this.selection;
    const { group, kind } = INPUT_KINDS[input];
    // The items of a list carry no type of their own.
    const typed = Object.assign(item, {
      apiVersion: apiVersionOf({ group, version }),
      kind,
    }) as ClusterObject;
    const isSkipped = this.context.skipSchemas && typed.kind === 'CustomResourceDefinition';
    const trimmed = trimObject(isSkipped ? withoutPacking(typed) : typed);
    const key = objectKey(trimmed);
    const known = this.objects.get(key) ?? this.owner.held(key);
    if (known && isSameButForLastWrite(known, trimmed)) return known;
    return this.context.isInFleet ? internCrd(trimmed) : trimmed;
  }
}
