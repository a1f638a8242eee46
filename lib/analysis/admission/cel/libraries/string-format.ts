// Mirrors cel-go: ext/formatting.go, which writes numbers as American English does.
import { doubt, fail } from '@/lib/analysis/admission/cel/halt';
import {
  isDictionary,
  isList,
  numberOf,
  Type,
  typeOf,
  type List,
  type Time,
  type Value,
} from '@/lib/analysis/admission/cel/values';
import { sortBy } from '@/lib/base/collections';
import { doubleToString } from './conversions';
import { LIST, overload, since, STRING, type Overload } from './overload';
import { callStandard } from './standard';
import { quote } from './strings';
import { timeToString } from './time';

const DEFAULT_PRECISION = 6;
const MAX_PRECISION = 20;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

function unfit(value: Value): never {
  return fail(`error during formatting: the clause does not take a ${typeOf(value)}`);
}

function doubleOf(value: Value): number {
  const isNamed = typeof value === 'string' && /^(NaN|-?Infinity)$/.test(value);
  return typeof value === 'number' || isNamed ? Number(value) : unfit(value);
}

/** Rounds the exact binary value, as Go does, and not its shortest decimal form. */
function fixed(value: number, digits: number, useGrouping: boolean): string {
  if (digits > MAX_PRECISION) return doubt('Hookscope cannot format so many digits');
  return new Intl.NumberFormat('en-US', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    roundingMode: 'halfEven',
    useGrouping,
  }).format(value.toPrecision(100) as `${number}`);
}

/** The precision of `%e` is taken as a width. */
function scientific(value: number, width: number, times: string): string {
  if (!Number.isFinite(value) || width > 14) return doubt('Hookscope cannot format this number');
  const [mantissa, exponent = ''] = value.toExponential(DEFAULT_PRECISION).split('e');
  const power = [...exponent.slice(1).padStart(2, '0')].map((digit) => SUPERSCRIPTS[Number(digit)]);
  return `${mantissa}${times}10${exponent.startsWith('-') ? '⁻' : ''}${power.join('')}`;
}

function integer(value: Value, radix: number): string {
  const number = numberOf(value);
  return typeof number === 'bigint' ? number.toString(radix) : unfit(value);
}

function hexadecimal(value: Value): string {
  const isBytes = typeof value === 'string' || value instanceof Uint8Array;
  return isBytes ? Buffer.from(value).toString('hex') : integer(value, 16);
}

/** Inside a list or a map, a value is written as it would be in CEL. */
function literal(value: Value): string {
  if (typeof value === 'number') {
    return Number.isFinite(value) ? fixed(value, DEFAULT_PRECISION, false) : quote(plain(value));
  }
  const [type, text] = [typeOf(value), plain(value)];
  if (type === 'google.protobuf.Timestamp') return `timestamp(${quote(text)})`;
  if (type === 'google.protobuf.Duration') return `duration(${quote(text)})`;
  if (type !== 'string' && type !== 'bytes') return text;
  const quoted = quote(text);
  if (/[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/u.test(quoted)) {
    doubt('Hookscope cannot quote such characters');
  }
  return type === 'bytes' ? `b${quoted}` : quoted;
}

function plain(value: Value): string {
  if (value === null) return 'null';
  if (typeof value === 'number') return doubleToString(value);
  if (value instanceof Type) return value.identity;
  if (typeOf(value).startsWith('google.protobuf.')) return timeToString(value as Time);
  if (isList(value)) return `[${value.map(literal).join(', ')}]`;
  if (!isDictionary(value)) return callStandard('string', value) as string;
  const entries = sortBy(value, ([key]) => Buffer.from(literal(key)).toString('latin1'));
  return `{${entries.map((entry) => entry.map(literal).join(':')).join(', ')}}`;
}

const CLAUSES: Readonly<
  Record<string, (value: Value, precision: number, times: string) => string>
> = {
  s: plain,
  d: (value) => integer(value, 10),
  o: (value) => integer(value, 8),
  b: (value) => integer(typeof value === 'boolean' ? BigInt(value) : value, 2),
  x: hexadecimal,
  X: (value) => hexadecimal(value).toUpperCase(),
  f: (value, precision) => fixed(doubleOf(value), precision, true),
  e: (value, precision, times) => scientific(doubleOf(value), precision, times),
};

function format(template: string, args: List, times: string): string {
  let used = 0;
  return template.replace(/%%|%(?:\.(\d+))?([^]?)/g, (found, precision?: string, letter = '') => {
    if (found === '%%') return '%';
    const [clause, value] = [CLAUSES[letter], args[used++]];
    if (value === undefined) return fail(`index ${used - 1} out of range`);
    if (!clause) return fail('could not parse formatting clause');
    return clause(value, Number(precision ?? DEFAULT_PRECISION), times);
  });
}

export const STRING_FORMAT: readonly Overload[] = [
  ...since(33, [
    overload('.format', [STRING, LIST], (template, args) => format(template, args, '×')),
  ]),
  overload('.format', [STRING, LIST], (template, args) => format(template, args, '\u202f×\u202f')),
];
