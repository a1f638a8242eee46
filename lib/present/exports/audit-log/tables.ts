// The answers of an audit log as tables of text, which the page and every format draw alike.
import { fullTime } from '@/lib/base/time';
import { count } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import type {
  AuditLogDocument,
  Counted,
  Denial,
  Mutator,
  MutatorStep,
  NamedObject,
  Rows,
  StoryStep,
  Target,
} from '@/lib/questions/audit-log/document';

export type TableCell = string | { readonly text: string; readonly href: string };

export interface LogTable {
  readonly name: keyof Rows;
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly TableCell[])[];
}

export function textOfCell(cell: TableCell): string {
  return typeof cell === 'string' ? cell : cell.text;
}

const linkTo = (text: string, href: string): TableCell => ({ text, href });

export function mutatorCell({ configuration, webhook }: Mutator): TableCell {
  return linkTo(webhook, links.webhook({ type: 'mutating', configuration, webhook }));
}

function guardCell({ guard, binding }: Pick<Denial, 'guard' | 'binding'>): TableCell {
  if (binding === undefined) return linkTo(guard, links.webhookNamed(guard));
  return linkTo(
    `policy ${guard}${binding && binding !== guard ? ` (binding ${binding})` : ''}`,
    links.policy(guard),
  );
}

function targetText({ resource, subresource }: Target): string {
  return subresource ? `${resource}/${subresource}` : resource;
}

function objectText({ namespace, name, owner, generateName }: NamedObject): string {
  const unnamed = owner ? `(of ${owner})` : (generateName?.concat('*') ?? '(name not logged)');
  return [namespace, name ?? unnamed].filter(Boolean).join('/');
}

function table<Row extends Counted>(
  name: keyof Rows,
  title: string,
  rows: readonly Row[],
  cells: Readonly<Record<string, (row: Row) => TableCell>>,
): LogTable {
  const columns = { Requests: (row: Row) => String(row.count), ...cells };
  const draws = Object.values<(row: Row) => TableCell>(columns);
  return {
    name,
    title,
    columns: Object.keys(columns),
    rows: rows.map((row) => draws.map((draw) => draw(row))),
  };
}

const DENIAL_CELLS = {
  Guard: guardCell,
  User: ({ user }: Denial) => user,
  Request: (row: Denial) => `${row.verb} ${targetText(row)}`,
  Message: ({ message }: Denial) => message,
};

export function tablesOf(document: AuditLogDocument): LogTable[] {
  const { mutations, overwrites, unchecked, denials, failures, wouldDeny, versions, bypasses } =
    document;
  const tables = [
    table('mutations', 'Fields that webhooks changed', mutations, {
      Webhook: mutatorCell,
      Resource: targetText,
      Change: ({ op = 'changed' }) => op,
      Field: ({ path = '(not logged at this level)' }) => path,
      ...(mutations.some(({ value }) => value) && { Value: ({ value = '' }) => value }),
    }),
    table('overwrites', 'Fields that two webhooks set', overwrites, {
      Resource: targetText,
      Field: ({ path }) => path,
      'Set by': ({ earlier }) => mutatorCell(earlier),
      'Then by': ({ later }) => mutatorCell(later),
    }),
    table('unchecked', 'Stored while a webhook failed open', unchecked, {
      Webhook: ({ webhook, type }) => linkTo(`${webhook} (${type})`, links.webhookNamed(webhook)),
      Resource: targetText,
      Object: objectText,
      User: ({ user }) => user,
      First: ({ at }) => fullTime(at),
    }),
    table('denials', 'Denied', denials, DENIAL_CELLS),
    table('failures', 'Refused because admission failed', failures, {
      Webhook: ({ webhook }) => (webhook ? guardCell({ guard: webhook }) : '(not named)'),
      Resource: targetText,
      Last: ({ last }) => fullTime(last),
      Cause: ({ cause, detail, meaning }) => `${detail ?? cause}: ${meaning}`,
    }),
    table('wouldDeny', 'Would be denied by a binding that only audits', wouldDeny, DENIAL_CELLS),
    table(
      'versions',
      'Callers of old versions',
      versions.filter(({ isOld }) => isOld),
      {
        Resource: ({ resource, version }) =>
          linkTo(`${resource}/${version}`, links.resource(resource, version)),
        User: ({ user }) => user,
        Client: ({ client }) => client,
        Access: ({ access }) => access,
        Last: ({ last }) => fullTime(last),
      },
    ),
    table('bypasses', 'Writes that bypassed an Exact guard', bypasses, {
      Guard: guardCell,
      Resource: (row) => `${targetText(row)} ${row.version}`,
      Object: objectText,
      User: ({ user }) => user,
    }),
  ];
  // Without a cluster, an empty list of bypasses would claim that there were none.
  return tables.filter(({ name }) => name !== 'bypasses' || document.cluster !== undefined);
}

export function describeLog({ log: { requests, selected, from, to } }: AuditLogDocument): string {
  const part = selected < requests ? `${selected.toLocaleString('en')} of ` : '';
  const span = from && to ? ` The log runs from ${fullTime(from)} to ${fullTime(to)}.` : '';
  return `${part}${count(requests, 'request')} ${part ? 'selected' : 'read'}.${span}`;
}

export const NO_STORY = 'The log holds no write of this object.';

export function describeRequest(step: StoryStep): string {
  const { at, user, verb, dryRun, isUncertain } = step;
  const notes = `${dryRun ? ' as a dry run' : ''}${isUncertain ? ', this object or a sibling' : ''}`;
  return `${fullTime(at)}: ${user} sent ${verb} ${targetText(step)} ${objectText(step)}${notes}`;
}

const OUTCOMES: Readonly<Record<MutatorStep['outcome'], string>> = {
  changed: 'changed something, which this level does not log',
  unchanged: 'changed nothing',
  'failed-open': 'failed, and was skipped',
  refused: 'ended the request',
};

/** Follows the webhook's name. */
export function describeCall({ round, outcome, changes }: MutatorStep): string {
  return `${round > 0 ? 'was called again and ' : ''}${changes ? 'changed:' : OUTCOMES[outcome]}`;
}

export function describeResult({ result, code, guard, message, failedOpen }: StoryStep): string {
  const skipped = failedOpen.length > 0 ? `, unchecked by ${failedOpen.join(' and ')}` : '';
  const outcomes = {
    stored: `Stored${skipped}`,
    admitted: `Admitted${skipped}`,
    denied: `Denied by ${guard}`,
    failed: guard ? `Failed at ${guard}` : 'Failed',
    refused: `Refused with status ${code}`,
  };
  return message ? `${outcomes[result]}: ${message}` : outcomes[result];
}
