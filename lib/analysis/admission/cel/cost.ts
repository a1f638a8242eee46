// The library has no cost limit of its own, so cost is bounded before anything runs.
import type { Extent } from './knowledge';
import type { Survey } from './syntax';

const MAX_STEPS = 200_000;
const MAX_CHARACTERS = 20_000_000;
const MAX_LOOPS = 6;

/** Their result can be as long as the product of their arguments. */
const GROWING_FUNCTIONS = ['replace', 'join'];

/** Judges by the worst that a term of this shape could do with values of that extent. */
export function isTooCostly(shape: Survey, read: Extent): boolean {
  const { nodes, loops, loopDepth, functions, copies } = shape;
  const growing = functions.filter((name) => GROWING_FUNCTIONS.includes(name)).length;
  if (loops + growing === 0) return false;
  if (loops > MAX_LOOPS) return true;

  const characters = copies * Math.max(2, read.characters) ** (growing + 1);
  const items = Math.max(2, read.items, functions.includes('split') ? characters : 0);
  const turns = (copies * items) ** loopDepth;
  return turns * nodes > MAX_STEPS || turns * characters > MAX_CHARACTERS;
}
