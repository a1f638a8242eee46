// Mirrors cel-go: ext/strings.go, at version 2. Positions count code points.
import { CHARACTER_COST, weightOf } from '@/lib/analysis/admission/cel/cost';
import { fail, noOverload } from '@/lib/analysis/admission/cel/halt';
import { typeOf, type List } from '@/lib/analysis/admission/cel/values';
import { INT, LIST, overload, since, STRING, type Overload } from './overload';

const ESCAPES: Readonly<Record<string, string>> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
  '\\': '\\',
  '"': '"',
};

export function quote(text: string): string {
  return `"${[...text].map((each) => (ESCAPES[each] ? `\\${ESCAPES[each]}` : each)).join('')}"`;
}

const lengthOf = (text: string): bigint => BigInt([...text].length);

function positionAt(text: string, index: number): bigint {
  return index < 0 ? -1n : lengthOf(text.slice(0, index));
}

function outOfRange(position: bigint): never {
  return fail(`index out of range: ${position}`);
}

function substring(text: string, start: bigint, end = lengthOf(text)): string {
  if (start < 0n || start > end) return outOfRange(start);
  if (end > lengthOf(text)) return outOfRange(end);
  return [...text].slice(Number(start), Number(end)).join('');
}

function charAt(text: string, position: bigint): string {
  return [...substring(text, position)][0] ?? '';
}

/** `indexOf` and `lastIndexOf`, which differ between releases in what they do past the end. */
function searches(pastTheEnd: (offset: bigint) => bigint): Overload[] {
  const search =
    (method: 'indexOf' | 'lastIndexOf') =>
    (text: string, wanted: string, offset: bigint): bigint => {
      if (wanted === '') return offset;
      if (offset < 0n) return outOfRange(offset);
      if (offset >= lengthOf(text)) return pastTheEnd(offset);
      return positionAt(text, text[method](wanted, substring(text, 0n, offset).length));
    };
  const [first, last] = [search('indexOf'), search('lastIndexOf')];
  return [
    overload('.indexOf', [STRING, STRING], (text, wanted) => first(text, wanted, 0n)),
    overload('.indexOf', [STRING, STRING, INT], first),
    overload('.lastIndexOf', [STRING, STRING], (text, wanted) =>
      wanted === '' ? lengthOf(text) : last(text, wanted, lengthOf(text) - 1n),
    ),
    overload('.lastIndexOf', [STRING, STRING, INT], last),
  ];
}

/** With a limit, the last piece is all that remains. */
function limited(pieces: string[], separator: string, limit: bigint): string[] {
  if (limit < 0n || limit >= pieces.length) return pieces;
  const whole = Number(limit) - 1;
  return limit === 0n ? [] : [...pieces.slice(0, whole), pieces.slice(whole).join(separator)];
}

function split(text: string, separator: string, limit = -1n): string[] {
  return limited(separator === '' ? [...text] : text.split(separator), separator, limit);
}

function replace(text: string, from: string, to: string, limit = -1n): string {
  const pieces = from === '' ? ['', ...text, ''] : text.split(from);
  if (from === '' && text === '') return limit === 0n ? '' : to;
  return limited(pieces, from, limit < 0n ? limit : limit + 1n).join(to);
}

function replaceCost(text: string, from: string, to: string): number {
  const places = text.split(from).length + 1;
  return (2 * text.length + places * to.length) * CHARACTER_COST;
}

function join(list: List, separator = ''): string {
  return list.every((item) => typeOf(item) === 'string') ? list.join(separator) : noOverload();
}

function trim(text: string): string {
  const characters = [...text];
  const isKept = (character: string): boolean => !/\p{White_Space}/u.test(character);
  return characters
    .slice(characters.findIndex(isKept), characters.findLastIndex(isKept) + 1)
    .join('');
}

export const STRINGS: readonly Overload[] = [
  overload(
    '.contains',
    [STRING, STRING],
    (text, part) => text.includes(part),
    (text, part) => weightOf(text) * weightOf(part),
  ),
  overload('.charAt', [STRING, INT], charAt),
  ...since(34, [
    overload('.lastIndexOf', [STRING, STRING], (text, wanted) =>
      positionAt(text, text.lastIndexOf(wanted)),
    ),
  ]),
  ...since(
    32,
    searches(() => -1n),
  ),
  ...searches(outOfRange),
  overload('.lowerAscii', [STRING], (text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase())),
  overload('.upperAscii', [STRING], (text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())),
  overload('.replace', [STRING, STRING, STRING], replace, replaceCost),
  overload('.replace', [STRING, STRING, STRING, INT], replace, replaceCost),
  overload('.split', [STRING, STRING], split),
  overload('.split', [STRING, STRING, INT], split),
  overload('.substring', [STRING, INT], substring),
  overload('.substring', [STRING, INT, INT], substring),
  overload('.trim', [STRING], trim),
  overload('.join', [LIST], join),
  overload(
    '.join',
    [LIST, STRING],
    join,
    (list, separator) => weightOf(list) + list.length * weightOf(separator),
  ),
  ...since(29, [overload('strings.quote', [STRING], quote)]),
];
