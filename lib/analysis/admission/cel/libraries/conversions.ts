// The conversions in which the CEL library follows JavaScript, and the API server follows Go.
import { doubt, fail } from '@/lib/analysis/admission/cel/halt';
import { DOUBLE, overload, STRING, type Overload } from './overload';
import { callStandard } from './standard';

function cannotConvert(type: string): never {
  return fail(`type conversion error from 'string' to '${type}'`);
}

/** Go's `%g`. */
export function doubleToString(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : `${value > 0 ? '+' : '-'}Inf`;
  if (Object.is(value, -0)) return '-0';
  const scientific = value.toExponential();
  const exponent = Number(scientific.split('e')[1]);
  return exponent < -4 || exponent >= 6 ? scientific.replace(/(?<=e[+-])\d$/, '0$&') : `${value}`;
}

function stringToDouble(text: string): number {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^[+-]?0x.*p/i.test(text)) return doubt('Hookscope cannot read a hexadecimal double');
  const digits = text.replace(/(?<=\d)_(?=\d)/g, '');
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
  return Number.isFinite(value) ? value : cannotConvert('double');
}

export const CONVERSIONS: readonly Overload[] = [
  overload('int', [STRING], (text) =>
    /^[+-]?0*\d{1,19}$/.test(text) ? callStandard('int', text) : cannotConvert('int'),
  ),
  overload('uint', [STRING], (text) =>
    /^0*\d{1,20}$/.test(text) ? callStandard('uint', text) : cannotConvert('uint'),
  ),
  overload('double', [STRING], stringToDouble),
  overload('bool', [STRING], (text) =>
    callStandard('bool', /^[TF]$/.test(text) ? text.toLowerCase() : text),
  ),
  overload('string', [DOUBLE], doubleToString),
];
