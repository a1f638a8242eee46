import { groupBy, unique } from '@/lib/base/collections';
import { INPUT_KINDS, type ObjectInput } from '@/lib/model/snapshot/inputs';
import { apiVersionOf, SERVICE_NAME_LABEL } from '@/lib/model/snapshot/objects';
import type { Reference } from './references';

/** The part of an input that one list, and the watch after it, asks for. */
export interface Scope {
  readonly namespace?: string;
  readonly fieldSelector?: string;
  readonly labelSelector?: string;
}

export interface Selection extends Scope {
  readonly input: ObjectInput;
  readonly version: string;
}

/** Each watch holds a connection. Past this many for one input, wider watches cost less. */
const MAX_SCOPES = 24;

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

function named({ namespace, name }: Reference): Scope {
  return { namespace, fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}` };
}

function slicesOf(services: readonly Reference[]): Scope {
  const names = unique(services.map(({ name }) => name)).sort();
  return { labelSelector: `${SERVICE_NAME_LABEL} in (${names.join(',')})` };
}

/** Ways to cover the references, narrowest first. */
function coverings(input: ObjectInput, references: readonly Reference[]): Scope[][] {
  const namespaces = [...groupBy(references, ({ namespace }) => namespace)];
  const wholeNamespaces = namespaces.map(([namespace]) => ({ namespace }));
  switch (input) {
    case 'endpointslices':
      return [
        namespaces.map(([namespace, services]) => ({ namespace, ...slicesOf(services) })),
        [slicesOf(references)],
      ];
    case 'deployments':
    case 'statefulsets':
    case 'daemonsets':
      return [wholeNamespaces];
    default:
      return [
        references.map(named),
        namespaces.map(([namespace, all]) => (all.length > 1 ? { namespace } : named(all[0]))),
      ];
  }
}

/** The narrowest scopes that cover the references with a bounded number of watches. */
export function scopesFor(input: ObjectInput, references: readonly Reference[]): Scope[] {
  return coverings(input, references).find((scopes) => scopes.length <= MAX_SCOPES) ?? [{}];
}
