// Compares the patterns of CRD schemas, which are Go's regular expressions and need not be anchored.
import { unique, uniqueBy } from '@/lib/base/collections';
import { memoizeByText } from '@/lib/base/memoize';
import { compilePattern } from '@/lib/base/patterns';

/** Ordinary values, which show a difference better than the shortest one does. */
export const SAMPLES = [
  '1.18.3',
  'v1.18.3',
  'example',
  'Example',
  'my-name',
  'my_name',
  'example.com',
  '10s',
  '30d',
  '1Gi',
  '1',
  'a b',
];

/** Undefined for a pattern that RE2 cannot read. */
export function accepts(pattern: string | undefined, value: string): boolean | undefined {
  return !pattern || compilePattern(pattern)?.matcher(value).find();
}

/** The automaton that re2js compiles, as in Go's regexp/syntax. */
interface Program {
  readonly start: number;
  readonly inst: readonly Instruction[];
}

interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  readonly runes: Iterable<number>;
  matchRune(rune: number): boolean;
}

const OP = { alt: 1, altMatch: 2, capture: 3, anchor: 4, match: 6, nop: 7, firstRune: 8 };
const ANCHOR = { start: 4, end: 8 };
const MAX_STEPS = 200_000;

/** The instructions that wait for the next character. Once it has matched, more text changes nothing. */
type Threads = readonly number[] | 'matched';

/** Takes every step that needs no character. A match may begin anywhere. */
function settle({ inst, start }: Program, threads: Threads, anchors: number): Threads {
  if (threads === 'matched') return threads;
  const reached = new Set([start, ...threads]);
  for (const at of reached) {
    const { op, out, arg } = inst[at] as Instruction;
    if (op === OP.match) return 'matched';
    if (op === OP.alt || op === OP.altMatch) reached.add(out).add(arg);
    if (op === OP.capture || op === OP.nop) reached.add(out);
    if (op === OP.anchor && (arg & ~anchors) === 0) reached.add(out);
  }
  return [...reached];
}

function advance({ inst }: Program, threads: Threads, rune: number): Threads {
  if (threads === 'matched') return threads;
  const next = threads.flatMap((at) => {
    const each = inst[at] as Instruction;
    return each.op >= OP.firstRune && each.matchRune(rune) ? each.out : [];
  });
  return unique(next).sort((a, b) => a - b);
}

/** One character of each class that the programs tell apart, readable ones first. */
function alphabetOf(programs: readonly Program[]): number[] {
  const readers = programs.flatMap(({ inst }) => inst.filter(({ op }) => op >= OP.firstRune));
  const edges = unique(readers.flatMap(({ runes }) => [...runes]));
  const candidates = [
    ...Buffer.from('abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.'),
    ...edges.flatMap((edge) => [edge, edge + 1, edge - 1]),
  ].filter((rune) => rune >= 0 && rune <= 0x10ffff);
  return uniqueBy(candidates, (rune) => readers.map((each) => each.matchRune(rune)).join());
}

function programOf(pattern: string): Program | undefined {
  const program = compilePattern(pattern)?.re2().prog as Program | undefined;
  const hasOtherAnchors = program?.inst.some(
    ({ op, arg }) => op === OP.anchor && arg !== ANCHOR.start && arg !== ANCHOR.end,
  );
  return hasOtherAnchors ? undefined : program;
}

export type Difference = { readonly value: string } | 'none' | 'undecided';

/** Runs both automata on every text at once, shortest first, until no new pair of states is left. */
function search(wide: Program, narrow: Program): Difference {
  const alphabet = alphabetOf([wide, narrow]);
  const states = new Map<string, { value: string; a: Threads; b: Threads }>([
    ['start', { value: '', a: [], b: [] }],
  ]);
  let steps = 0;
  for (const { value, a, b } of states.values()) {
    const here = value === '' ? ANCHOR.start : 0;
    const endsWell = (program: Program, threads: Threads): boolean =>
      settle(program, threads, here | ANCHOR.end) === 'matched';
    if (endsWell(wide, a) && !endsWell(narrow, b)) return { value };

    const [ours, theirs] = [settle(wide, a, here), settle(narrow, b, here)];
    if (theirs === 'matched') continue;
    steps += alphabet.length * (ours.length + theirs.length);
    if (steps > MAX_STEPS) return 'undecided';
    for (const rune of alphabet) {
      const next = { a: advance(wide, ours, rune), b: advance(narrow, theirs, rune) };
      const key = JSON.stringify(next);
      if (!states.has(key)) states.set(key, { ...next, value: value + String.fromCodePoint(rune) });
    }
  }
  return 'none';
}

const differenceOf = memoizeByText(2000, (pair): Difference => {
  const [earlier, later] = JSON.parse(pair) as [string, string];
  const sample = SAMPLES.find((each) => accepts(earlier, each) && accepts(later, each) === false);
  if (sample) return { value: sample };
  const [wide, narrow] = [programOf(earlier), programOf(later)];
  return wide && narrow ? search(wide, narrow) : 'undecided';
});

/** A value that the earlier pattern accepts and the later one refuses. An empty pattern accepts all. */
export function newlyRefused(earlier: string, later: string): Difference {
  return earlier === later ? 'none' : differenceOf(JSON.stringify([earlier, later]));
}
