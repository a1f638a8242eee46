// Mirrors k8s.io/apiserver: cel/library/{ip,cidr}.go.
import { fail } from '@/lib/analysis/admission/cel/halt';
import { Opaque } from '@/lib/analysis/admission/cel/values';
import { instanceOf, overload, since, STRING, type Overload } from './overload';

const IPV4 = /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/;
const IPV4_MAPPED = `${'0'.repeat(80)}${'1'.repeat(16)}`;

/** URLs write an IPv6 address in its canonical form. Undefined if it is not one. */
export function canonicalIpv6(text: string): string | undefined {
  const url = `http://[${text}]`;
  return /^[\da-f:.]+$/i.test(text) && URL.canParse(url)
    ? new URL(url).hostname.slice(1, -1)
    : undefined;
}

class Address extends Opaque {
  readonly type = 'net.IP';

  /** `bits` are 32 or 128 zeros and ones. */
  constructor(readonly bits: string) {
    super();
  }

  get isV4(): boolean {
    return this.bits.length === 32;
  }

  get identity(): string {
    const groups = (this.bits.match(this.isV4 ? /.{8}/g : /.{16}/g) ?? []).map((group) =>
      parseInt(group, 2),
    );
    if (this.isV4) return groups.join('.');
    return canonicalIpv6(groups.map((group) => group.toString(16)).join(':')) ?? '';
  }
}

class Range extends Opaque {
  readonly type = 'net.CIDR';

  constructor(
    readonly address: Address,
    readonly length: number,
  ) {
    super();
  }

  get prefix(): string {
    return this.address.bits.slice(0, this.length);
  }

  get identity(): string {
    return `${this.address.identity}/${this.length}`;
  }
}

function bitsOf(groups: readonly string[], radix: number, width: number): string {
  return groups
    .map((group) =>
      parseInt(group || '0', radix)
        .toString(2)
        .padStart(width, '0'),
    )
    .join('');
}

function parseAddress(text: string): Address | undefined {
  if (IPV4.test(text)) return new Address(bitsOf(text.split('.'), 10, 8));
  const halves = canonicalIpv6(text)?.split('::');
  if (!halves) return undefined;
  const [head = '', tail = ''] = halves.map((half) => bitsOf(half.split(':'), 16, 16));
  const bits = head + tail.padStart(128 - head.length, '0');
  return bits.startsWith(IPV4_MAPPED) ? undefined : new Address(bits);
}

function parseRange(text: string): Range | undefined {
  const [, written = '', length] = /^([^/]*)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const address = parseAddress(written);
  return address && Number(length) <= address.bits.length
    ? new Range(address, Number(length))
    : undefined;
}

const toAddress = (text: string): Address => parseAddress(text) ?? fail('it is not an IP address');
const toRange = (text: string): Range => parseRange(text) ?? fail('it is not a CIDR');

function contains(range: Range, address: Address): boolean {
  return range.address.isV4 === address.isV4 && address.bits.startsWith(range.prefix);
}

function containsRange(outer: Range, inner: Range): boolean {
  return outer.length <= inner.length && contains(outer, inner.address);
}

/** At first, the inner range also had to start where the outer one does. */
function containsRangeAtStart(outer: Range, inner: Range): boolean {
  return containsRange(outer, inner) && !inner.address.bits.includes('1', outer.length);
}

function containment(test: (outer: Range, inner: Range) => boolean): Overload[] {
  return [
    overload('.containsCIDR', [CIDR, CIDR], test),
    overload('.containsCIDR', [CIDR, STRING], (range, text) => test(range, toRange(text))),
  ];
}

function within(...ranges: string[]): (address: Address) => boolean {
  return (address) => ranges.some((range) => contains(toRange(range), address));
}

const UNSPECIFIED = ['0.0.0.0/32', '::/128'];
const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];
const MULTICAST_OR_BROADCAST = ['224.0.0.0/4', 'ff00::/8', '255.255.255.255/32'];
const isSpecial = within(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, ...MULTICAST_OR_BROADCAST);

const IP = instanceOf(Address);
const CIDR = instanceOf(Range);

export const NETWORK: readonly Overload[] = [
  overload('ip', [STRING], toAddress),
  overload('isIP', [STRING], (text) => parseAddress(text) !== undefined),
  overload('ip.isCanonical', [STRING], (text) => toAddress(text).identity === text),
  overload('string', [IP], ({ identity }) => identity),
  overload('.family', [IP], ({ isV4 }) => (isV4 ? 4n : 6n)),
  overload('.isUnspecified', [IP], within(...UNSPECIFIED)),
  overload('.isLoopback', [IP], within(...LOOPBACK)),
  overload('.isLinkLocalUnicast', [IP], within(...LINK_LOCAL)),
  overload('.isLinkLocalMulticast', [IP], ({ identity }) =>
    /^(224\.0\.0\.|ff[\da-f]2:)/.test(identity),
  ),
  overload('.isGlobalUnicast', [IP], (address) => !isSpecial(address)),

  overload('cidr', [STRING], toRange),
  overload('isCIDR', [STRING], (text) => parseRange(text) !== undefined),
  overload('string', [CIDR], ({ identity }) => identity),
  overload('.containsIP', [CIDR, IP], contains),
  overload('.containsIP', [CIDR, STRING], (range, text) => contains(range, toAddress(text))),
  ...since(33, containment(containsRange)),
  ...containment(containsRangeAtStart),
  overload('.ip', [CIDR], ({ address }) => address),
  overload('.prefixLength', [CIDR], ({ length }) => BigInt(length)),
  overload(
    '.masked',
    [CIDR],
    ({ address, prefix, length }) =>
      new Range(new Address(prefix.padEnd(address.bits.length, '0')), length),
  ),
];
