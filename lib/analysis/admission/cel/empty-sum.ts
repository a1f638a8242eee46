// The sum of an empty list is the zero of the type that the API server inferred for its items. That
// is an int, unless the expression itself says otherwise.
import { celUint } from '@bufbuild/cel';
import { own } from '@/lib/base/collections';
import { callStandard } from './libraries/standard';
import type { Node } from './syntax';
import type { Value } from './values';

const ZERO_OF_RESULT: Readonly<Record<string, () => Value>> = {
  double: () => 0,
  asApproximateFloat: () => 0,
  uint: () => celUint(0n),
  duration: () => callStandard('duration', '0'),
};

const KEEPS_ITEMS = /^(filter|distinct|reverse|slice|sort|sortBy)$/;
const KEEPS_TYPE = /^(_[-+*/]_|-_|_\?_:_)$/;

/** For an item, or for a list of such items. */
export function zeroOf(node: Node | undefined): Value | undefined {
  if (node?.kind === 'constant') return typeof node.value === 'number' ? 0 : undefined;
  if (node?.kind === 'list') return zeroOf(node.items[0]?.node);
  if (node?.kind !== 'call') return undefined;
  const { name, target, args } = node;
  if (name === 'map' || name === 'transformList') return zeroOf(args.at(-1));
  if (KEEPS_ITEMS.test(name)) return zeroOf(target);
  if (KEEPS_TYPE.test(name)) return args.map(zeroOf).find((zero) => zero !== undefined);
  return own(ZERO_OF_RESULT, name)?.();
}
