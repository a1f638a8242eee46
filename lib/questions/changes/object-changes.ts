import { indexBy, unique } from '@/lib/base/collections';
import { healthOf } from '@/lib/analysis/health/backend';
import { fieldManagersOf, writersOf } from '@/lib/analysis/ownership/field-managers';
import { isKnown } from '@/lib/model/snapshot/inputs';
import {
  backendName,
  backendsOf,
  type Configuration,
  type Snapshot,
} from '@/lib/model/snapshot/snapshot';
import { describedIn, type Described, type Field } from './describe';

export interface FieldChange {
  readonly webhook?: string;
  readonly field: string;
  readonly from?: string;
  readonly to?: string;
}

export interface ObjectChange {
  readonly kind: string;
  readonly name: string;
  readonly action: 'created' | 'changed' | 'deleted';
  /** Unset where `managedFields` does not show it, as for a deletion. */
  readonly manager?: string;
  readonly fields: readonly FieldChange[];
}

const MAX_VALUE_LENGTH = 400;

function fieldChanges(before: readonly Field[], after: readonly Field[]): FieldChange[] {
  const [then, now] = [before, after].map((fields) =>
    indexBy(fields, ({ webhook, field }) => `${webhook} ${field}`),
  );
  const changes = unique([...(now?.keys() ?? []), ...(then?.keys() ?? [])]).flatMap((key) => {
    const [from, to] = [then?.get(key), now?.get(key)];
    const field = to ?? from;
    if (!field || from?.value === to?.value) return [];
    return [
      {
        webhook: field.webhook,
        field: field.field,
        from: from?.value.slice(0, MAX_VALUE_LENGTH),
        to: to?.value.slice(0, MAX_VALUE_LENGTH),
      },
    ];
  });
  // Of a webhook that came or went, the name says it all.
  const whole = changes.filter(({ field }) => field === 'name').map(({ webhook }) => webhook);
  return changes.filter(({ webhook, field }) => field === 'name' || !whole.includes(webhook));
}

/** Whoever changes a field becomes its manager. One who only removes a field leaves no trace on it. */
function managerOf(
  configuration: Configuration | undefined,
  changes: readonly FieldChange[],
): string | undefined {
  if (!configuration) return undefined;
  const writers =
    changes.length > 0
      ? changes.filter(({ to }) => to).flatMap((change) => writersOf(configuration, change))
      : fieldManagersOf(configuration);
  return writers.toSorted((a, b) => Date.parse(b.time ?? '') - Date.parse(a.time ?? ''))[0]?.name;
}

function backendChanges(before: Snapshot, after: Snapshot): ObjectChange[] {
  const statesIn = (snapshot: Snapshot): Map<string, string> => {
    return new Map(
      backendsOf(snapshot).flatMap((backend) => {
        const { state, faults, endpoints } = healthOf(snapshot, backend);
        const isMissing = faults.some(({ cause }) => cause === 'service-missing');
        if (state !== 'up' && !faults.some(({ cause }) => cause.startsWith('service'))) return [];
        return [
          [
            backendName(backend),
            isMissing ? 'no Service' : String(endpoints.filter(({ ready }) => ready).length),
          ],
        ];
      }),
    );
  };
  const then = statesIn(before);
  return [...statesIn(after)].flatMap(([name, to]): ObjectChange[] => {
    const from = then.get(name);
    return from === undefined || from === to
      ? []
      : [
          {
            kind: 'Service',
            name,
            action: 'changed',
            fields: [{ field: 'ready endpoints', from, to }],
          },
        ];
  });
}

export function objectChanges(before: Snapshot, after: Snapshot): ObjectChange[] {
  const [then, now] = [describedIn(before), describedIn(after)];
  // An input that was just loaded, or just lost, has not changed in the cluster.
  const isComparable = ({ input }: Described): boolean =>
    [before, after].every(({ inputs }) =>
      inputs.some((each) => each.resource === input && isKnown(each)),
    );

  const changes = unique([...now.keys(), ...then.keys()]).flatMap((key): ObjectChange[] => {
    const [earlier, current] = [then.get(key), now.get(key)];
    const object = current ?? earlier;
    if (!object || earlier === current || !isComparable(object)) return [];
    const { kind, name } = object;
    if (!current) return [{ kind, name, action: 'deleted', fields: [] }];
    const fields = earlier ? fieldChanges(earlier.fields, current.fields) : [];
    if (earlier && fields.length === 0) return [];
    return [
      {
        kind,
        name,
        action: earlier ? 'changed' : 'created',
        manager: managerOf(current.configuration, fields),
        fields,
      },
    ];
  });
  return [...changes, ...backendChanges(before, after)];
}
