import { UserError } from '@/lib/base/errors';
import { listOf } from '@/lib/base/words';
import { rbacRuleFor, type Input, type InputName } from './inputs';
import { unknownInputs, type Snapshot } from './snapshot';

const NOT_RECORDED = 'Not recorded in the snapshot or dump:';

/** Why these inputs cannot be judged by, with the RBAC rules that would help. */
export function describeUnknownInputs(inputs: readonly Input[]): string {
  const named = (state: Input['state']): Input[] => inputs.filter((input) => input.state === state);
  const names = (state: Input['state']): string =>
    listOf(
      named(state).map(({ resource }) => resource),
      Infinity,
    );
  const rules = named('forbidden').map(({ resource }) => rbacRuleFor(resource));
  return [
    names('forbidden') &&
      `Reading ${names('forbidden')} is forbidden. Add to the ClusterRole: ${rules.join(', ')}.`,
    names('loading') && `Still loading ${names('loading')}.`,
    names('not-recorded') && `${NOT_RECORDED} ${names('not-recorded')}.`,
    names('error') && `Could not read ${names('error')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether a reason that quotes `describeUnknownInputs` is about an input that was not recorded. */
export function isAboutUnrecorded(reason: string): boolean {
  return reason.includes(NOT_RECORDED);
}

/** Refuses to answer where an empty answer would look like a clean one. */
export function requireInputs(source: Pick<Snapshot, 'inputs'>, names: readonly InputName[]): void {
  const unknown = unknownInputs(source, names);
  if (unknown.length === 0) return;
  const cause = unknown.find(({ state }) => state === 'error')?.message;
  throw new UserError(
    [describeUnknownInputs(unknown), cause].filter(Boolean).join(' '),
    'unavailable',
  );
}
