// Mirrors k8s.io/apiserver: cel/environment/base.go. Only the authorizer is left out.
import { weightOf } from '@/lib/analysis/admission/cel/cost';
import { doubt, noOverload } from '@/lib/analysis/admission/cel/halt';
import type { Scope } from '@/lib/analysis/admission/cel/scope';
import type { Value } from '@/lib/analysis/admission/cel/values';
import { groupBy } from '@/lib/base/collections';
import { CONVERSIONS } from './conversions';
import { FORMATS } from './formats';
import { LISTS, SETS } from './lists';
import { NETWORK } from './network';
import { OPTIONALS } from './optionals';
import { fits, requireVersion, since } from './overload';
import { QUANTITIES } from './quantity';
import { REGEX } from './regex';
import { SEMVER } from './semver';
import { STANDARD } from './standard';
import { STRING_FORMAT } from './string-format';
import { STRINGS } from './strings';
import { TIME } from './time';
import { URLS } from './url';

/** Of the overloads that fit, the first that the server has is taken. */
const OVERLOADS = groupBy(
  [
    ...CONVERSIONS,
    ...TIME,
    ...STRINGS,
    ...REGEX,
    ...STANDARD,
    ...LISTS,
    ...URLS,
    ...OPTIONALS,
    ...QUANTITIES,
    ...since(29, [...SETS, ...STRING_FORMAT]),
    ...since(30, NETWORK),
    ...since(31, FORMATS),
    ...since(33, SEMVER),
  ],
  ({ name }) => name,
);

export function isFunction(name: string): boolean {
  return OVERLOADS.has(name);
}

export function callFunction(name: string, args: readonly Value[], scope: Scope): Value {
  const shown = name.replace(/^\./, '');
  const named = OVERLOADS.get(name)?.filter(({ parameters }) => parameters.length === args.length);
  if (!named?.length) return doubt(`Hookscope cannot evaluate ${shown}()`);

  const fitting = named.filter((each) => fits(each, args));
  const chosen =
    fitting.find((each) => !each.since || each.since <= scope.minorVersion()) ?? fitting[0];
  if (!chosen) return noOverload();
  requireVersion(shown, chosen.since, scope);
  scope.budget.spend(
    chosen.cost?.(...args) ?? args.reduce((sum: number, arg) => sum + weightOf(arg), 0),
  );
  return chosen.run(...args);
}
