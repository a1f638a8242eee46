import { UserError } from '@/lib/base/errors';
import { megabytes } from '@/lib/sources/files/limits';

const MAX_PLACES = 8;
const MAX_HELD_BYTES = 96 * 1024 * 1024;

/** A large request has one from its first byte to the last of its answer. */
export interface Place {
  /** What the server holds for it: the body, and later the answer. */
  bytes: number;
  leave(): void;
}

/** Bounds how many large requests the server has at once, and the memory that they take. */
export class Places {
  private readonly taken = new Set<Place>();

  take(bytes: number): Place {
    const held = [...this.taken].reduce((sum, place) => sum + place.bytes, bytes);
    if (this.taken.size >= MAX_PLACES || held > MAX_HELD_BYTES) {
      throw new UserError(
        `Hookscope is busy with other large requests. It takes ${MAX_PLACES} at once, of ${megabytes(MAX_HELD_BYTES)} in all. Try again in a few seconds.`,
        'too-many-requests',
      );
    }
    const place: Place = { bytes, leave: () => void this.taken.delete(place) };
    this.taken.add(place);
    return place;
  }
}
