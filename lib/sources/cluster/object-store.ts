import { indexBy } from '@/lib/base/collections';
import type { Bound } from '@/lib/model/inputs/input-kind';
import { objectKey, type ClusterObject } from '@/lib/model/snapshot/objects';

/** What a feed may hold of a kind that comes in floods. */
export interface Sieve extends Bound<ClusterObject> {
  keeps(object: ClusterObject): boolean;
}

/** The objects of one feed, by `objectKey`. */
export class ObjectStore {
  private objects = new Map<string, ClusterObject>();
  private listed?: readonly ClusterObject[];

  constructor(private readonly sieve?: Sieve) {}

  get size(): number {
    return this.objects.size;
  }

  get(key: string): ClusterObject | undefined {
    return this.objects.get(key);
  }

  /** The same array until an object changes. */
  all(): readonly ClusterObject[] {
    return (this.listed ??= [...this.objects.values()]);
  }

  /** Whether that changed anything. */
  put(object: ClusterObject): boolean {
    const { sieve } = this;
    const key = objectKey(object);
    if (sieve && !sieve.keeps(object)) return this.delete(key);
    if (this.objects.get(key) === object) return false;
    this.objects.set(key, object);
    if (sieve && this.size > sieve.max) {
      this.objects = indexBy(sieve.choose([...this.objects.values()]), objectKey);
    }
    this.listed = undefined;
    return true;
  }

  /** Whether it was there. */
  delete(key: string): boolean {
    const wasThere = this.objects.delete(key);
    if (wasThere) this.listed = undefined;
    return wasThere;
  }
}
