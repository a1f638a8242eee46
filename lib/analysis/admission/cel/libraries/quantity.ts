// Mirrors k8s.io/apiserver: cel/library/quantity.go, and k8s.io/apimachinery: api/resource.
import { doubt, fail, noOverload } from '@/lib/analysis/admission/cel/halt';
import { Opaque, order } from '@/lib/analysis/admission/cel/values';
import {
  comparisons,
  fitsInt64,
  instanceOf,
  INT,
  overload,
  STRING,
  type Overload,
} from './overload';

const NANO = -9;
const MAX_DIGITS = 1000;
const MAX_INT64 = 2n ** 63n - 1n;
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

const tenTo = (exponent: number): bigint => 10n ** BigInt(exponent);

/**
 * `digits` times ten to the `scale`. The form matters: Kubernetes takes neither `1000m` nor a number
 * that it keeps as a big decimal, such as `1.5Gi`, for an integer.
 */
class Quantity extends Opaque {
  readonly type = 'kubernetes.Quantity';

  constructor(
    readonly digits: bigint,
    readonly scale: number,
    readonly isBig = false,
  ) {
    super();
  }

  at(scale: number): bigint {
    return this.digits * tenTo(this.scale - scale);
  }

  get identity(): string {
    return String(this.at(NANO));
  }

  override equals(other: this): boolean {
    return other instanceof Sum ? noOverload() : super.equals(other);
  }
}

/** The API server fails to compare a quantity with the result of `add` or `sub` on the right of `==`. */
class Sum extends Quantity {}

/** Rounds away from zero, to billionths. */
function bigQuantity(digits: bigint, scale: number, isBinary: boolean, sign: bigint): Quantity {
  const divisor = tenTo(Math.max(0, NANO - scale));
  const nanos = (digits * tenTo(Math.max(0, scale - NANO)) + divisor - 1n) / divisor;
  return isBinary && nanos > MAX_INT64 * tenTo(-NANO)
    ? new Quantity(sign * MAX_INT64, 0, true)
    : new Quantity(sign * nanos, NANO, true);
}

function exponentOf(suffix: string): number | undefined {
  if (DECIMAL_SUFFIXES.includes(suffix)) return NANO + 3 * DECIMAL_SUFFIXES.indexOf(suffix);
  if (BINARY_SUFFIXES.includes(suffix)) return 0;
  return /^[eE][+-]?\d+$/.test(suffix) ? Number(suffix.slice(1)) : undefined;
}

function parse(text: string): Quantity | undefined {
  const [, minus, written = '', fraction = '', suffix = ''] =
    /^(?:(-)|\+)?(\d*)(?:\.(\d*))?([^]*)$/.exec(text) ?? [];
  const exponent = exponentOf(suffix);
  if (text === '' || exponent === undefined) return undefined;
  if (text.length + Math.abs(exponent) > MAX_DIGITS) return doubt('its quantity is too large');

  const whole = written.replace(/^0+/, '') || '0';
  const steps = BINARY_SUFFIXES.indexOf(suffix) + 1;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(steps);
  const scale = exponent - fraction.length;
  const sign = minus ? -1n : 1n;
  const isSmall =
    steps > 0
      ? fraction === '' && whole.length + 3 * steps <= 14
      : whole.length + fraction.length <= 18 && scale >= NANO;
  if (isSmall) return new Quantity(sign * digits, scale);
  return written + fraction === '' ? undefined : bigQuantity(digits, scale, steps > 0, sign);
}

function add(a: Quantity, b: Quantity, sign: bigint): Quantity {
  const isBig = a.isBig || b.isBig;
  if (!isBig && b.digits === 0n) return new Sum(a.digits, a.scale);
  if (!isBig && a.digits === 0n) return new Sum(sign * b.digits, b.scale);
  const scale = Math.min(a.scale, b.scale);
  const [x, y] = [a.at(scale), sign * b.at(scale)];
  return new Sum(x + y, scale, isBig || ![x, y, x + y].every(fitsInt64));
}

function integerOf(quantity: Quantity): bigint | undefined {
  const isInteger = !quantity.isBig && quantity.scale >= 0 && fitsInt64(quantity.at(0));
  return isInteger ? quantity.at(0) : undefined;
}

const QUANTITY = instanceOf(Quantity);

export const QUANTITIES: readonly Overload[] = [
  overload('quantity', [STRING], (text) => parse(text) ?? fail('it is not a quantity')),
  overload('isQuantity', [STRING], (text) => parse(text) !== undefined),
  ...['sign', '.sign'].map((name) =>
    overload(name, [QUANTITY], ({ digits }) => BigInt(order(digits, 0n))),
  ),
  ...comparisons(QUANTITY, (a, b) => order(a.at(NANO), b.at(NANO))),
  overload('.isInteger', [QUANTITY], (quantity) => integerOf(quantity) !== undefined),
  overload(
    '.asInteger',
    [QUANTITY],
    (quantity) => integerOf(quantity) ?? fail('cannot convert value to integer'),
  ),
  overload(
    '.asApproximateFloat',
    [QUANTITY],
    ({ digits, scale }) => Number(digits) * Number(`1e${scale}`),
  ),
  ...Object.entries({ '.add': 1n, '.sub': -1n }).flatMap(([name, sign]) => [
    overload(name, [QUANTITY, QUANTITY], (a, b) => add(a, b, sign)),
    overload(name, [QUANTITY, INT], (a, b) => add(a, new Quantity(b, 0), sign)),
  ]),
];
