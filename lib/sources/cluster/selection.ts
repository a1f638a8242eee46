import type { Watch } from '@/lib/model/inputs/input-kind';
import { INPUT_KINDS, type ObjectInput } from '@/lib/model/snapshot/inputs';
import { apiVersionOf } from '@/lib/model/snapshot/objects';

export interface Selection extends Watch {
  readonly input: ObjectInput;
  readonly version: string;
}

export function requestPath(
  { input, version, namespace, fieldSelector, labelSelector }: Selection,
  parameters: Readonly<Record<string, string | number | boolean | undefined>> = {},
): string {
  const { group } = INPUT_KINDS[input];
  const api = `/${group ? 'apis' : 'api'}/${apiVersionOf({ group, version })}`;
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries({ fieldSelector, labelSelector, ...parameters })) {
    if (value !== undefined) query.set(key, String(value));
  }
  return `${api}${namespace ? `/namespaces/${namespace}` : ''}/${input}?${query.toString()}`;
}
