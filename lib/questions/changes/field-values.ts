import type { Rule } from '@/lib/model/snapshot/snapshot';
import type { FieldValue, VersionState } from './entry';

const SHORT = 200;
/** How much is kept on each side of a difference, so that it can be placed. */
const CONTEXT = 40;

function describeRule({
  operations,
  resources,
  apiGroups,
  apiVersions,
  scope,
  resourceNames = [],
}: Rule): string {
  const names = resourceNames.length > 0 ? ` named ${resourceNames.join()}` : '';
  const groups = apiGroups.map((group) => group || 'core');
  return `${operations.join()} ${resources.join()}${names} in ${groups.join()} ${apiVersions.join()}, scope ${scope}`;
}

function describeVersion({ name, storage, served }: VersionState): string {
  return `${name}${storage ? ' (storage)' : ''}${served ? '' : ' (not served)'}`;
}

export function describeValue(value: FieldValue | undefined = ''): string {
  if (typeof value !== 'object') return String(value) || '(none)';
  return value
    .map((item) => ('operations' in item ? describeRule(item) : describeVersion(item)))
    .join('; ');
}

/** Shortens two long texts by the start and the end that they share. What differs stays whole. */
export function aroundDifference(from: string, to: string): { from: string; to: string } {
  if (Math.max(from.length, to.length) <= SHORT) return { from, to };
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;

  const [start, end] = [Math.max(0, head - CONTEXT), Math.max(0, tail - CONTEXT)];
  const excerpt = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, text.length - end)}${end > 0 ? '…' : ''}`;
  return { from: excerpt(from), to: excerpt(to) };
}
