// Mirrors k8s.io/apiserver: cel/library/semverlib.go.
import { fail } from '@/lib/analysis/admission/cel/halt';
import { Opaque, order } from '@/lib/analysis/admission/cel/values';
import { BOOL, comparisons, instanceOf, overload, STRING, type Overload } from './overload';

const SHAPE = /^(\d+\.\d+\.\d+)(?:-([\da-z.-]+))?(?:\+([\da-z.-]+))?$/i;
const isNumeric = (part: string): boolean => /^\d+$/.test(part);

class Version extends Opaque {
  readonly type = 'kubernetes.Semver';

  constructor(
    readonly release: readonly string[],
    readonly prerelease: readonly string[],
  ) {
    super();
  }

  get identity(): string {
    return `${this.release.join('.')}-${this.prerelease.join('.')}`;
  }
}

function isValidPart(part: string): boolean {
  return isNumeric(part)
    ? /^(0|[1-9]\d{0,19})$/.test(part) && BigInt(part) < 2n ** 64n
    : part !== '';
}

/** Drops a `v` and leading zeros, and fills in a missing minor or patch number. */
function normalized(text: string): string {
  const [major = '', minor = '0', ...rest] = text.replace(/^v/, '').split('.');
  return [major, minor, rest.length > 0 ? rest.join('.') : '0']
    .map((part) => (part.length > 1 ? part.replace(/^0*/, '').replace(/^(?!\d)/, '0') : part))
    .join('.');
}

function parse(text: string, normalize = false): Version | undefined {
  const found = SHAPE.exec(normalize ? normalized(text) : text) ?? [];
  const [, release, prerelease = [], build = []] = Array.from(found, (part?: string) =>
    part?.split('.'),
  );
  const isValid = release && [...release, ...prerelease].every(isValidPart) && !build.includes('');
  return isValid ? new Version(release, prerelease) : undefined;
}

function compareParts(a: readonly string[], b: readonly string[]): number {
  const at = a.findIndex((part, index) => part !== b[index]);
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return a.length - b.length;
  if (isNumeric(x) && isNumeric(y)) return order(BigInt(x), BigInt(y));
  return order(isNumeric(y), isNumeric(x)) || order(x, y);
}

function compareVersions(a: Version, b: Version): number {
  return (
    compareParts(a.release, b.release) ||
    order(a.prerelease.length === 0, b.prerelease.length === 0) ||
    compareParts(a.prerelease, b.prerelease)
  );
}

const toVersion = (text: string, normalize?: boolean): Version =>
  parse(text, normalize) ?? fail('it is not a semantic version');
const isVersion = (text: string, normalize?: boolean): boolean =>
  parse(text, normalize) !== undefined;

const VERSION = instanceOf(Version);

export const SEMVER: readonly Overload[] = [
  overload('semver', [STRING], toVersion),
  overload('semver', [STRING, BOOL], toVersion),
  overload('isSemver', [STRING], isVersion),
  overload('isSemver', [STRING, BOOL], isVersion),
  ...comparisons(VERSION, compareVersions),
  ...['.major', '.minor', '.patch'].map((name, at) =>
    overload(name, [VERSION], ({ release }) => BigInt.asIntN(64, BigInt(release[at] ?? 0))),
  ),
];
