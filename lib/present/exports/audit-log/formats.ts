import { csvOf } from '@/lib/present/exports/csv';
import {
  markdownBlock,
  markdownText,
  printable,
  printableJson,
} from '@/lib/present/exports/escape';
import * as markdown from '@/lib/present/exports/markdown-blocks';
import { indent, render, section, type Lines } from '@/lib/present/exports/text/layout';
import type { AuditLogDocument, StoryStep } from '@/lib/questions/audit-log/document';
import type { ExportCommand } from '@/lib/questions/audit-log/export-commands';
import {
  describeCall,
  describeLog,
  describeRequest,
  describeResult,
  NO_STORY,
  tablesOf,
  textOfCell,
  type LogTable,
} from './tables';

const ROWS_IN_TERMINAL = 50;
/** One long cell must not push every row's last columns off the screen. */
const WIDEST_COLUMN = 70;

function stepLines(step: StoryStep): Lines {
  const calls = step.mutators.flatMap((call) => [
    `${call.webhook} ${describeCall(call)}`,
    ...indent(
      (call.changes ?? []).map(
        ({ op, path, value }) => `${op} ${path}${value ? ` = ${value}` : ''}`,
      ),
    ),
  ]);
  return [describeRequest(step), ...indent([...calls, describeResult(step)])];
}

function storyLines({ story }: AuditLogDocument): Lines {
  return story?.length === 0 ? [NO_STORY] : (story?.flatMap(stepLines) ?? []);
}

function alignedLines({ columns, rows }: LogTable): Lines {
  if (rows.length === 0) return ['None in this log.'];
  const shown = rows
    .slice(0, ROWS_IN_TERMINAL)
    .map((row) => row.map((cell) => printable(textOfCell(cell))));
  const lines = [columns.map((column) => column.toUpperCase()), ...shown];
  const widths = columns.map((_, index) =>
    Math.min(WIDEST_COLUMN, Math.max(...lines.map((line) => line[index]?.length ?? 0))),
  );
  return [
    ...lines.map((line) =>
      line
        .map((text, index) => text.padEnd(widths[index] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
    rows.length > shown.length &&
      `And ${rows.length - shown.length} more rows, which -o csv lists.`,
  ];
}

function asText(document: AuditLogDocument): string {
  // A story already tells each mutation.
  const tables = tablesOf(document).filter(
    ({ name, rows }) => !document.story || (rows.length > 0 && name !== 'mutations'),
  );
  return render([
    describeLog(document),
    ...section('Requests, in order', storyLines(document)),
    ...tables.flatMap((table) => section(table.title, alignedLines(table))),
    ...section('Not shown', document.notShown),
  ]);
}

function markdownTable({ columns, rows }: LogTable): string {
  if (rows.length === 0) return 'None in this log.';
  return markdown.table(
    columns,
    rows.map((row) => row.map(textOfCell)),
  );
}

function asMarkdown(document: AuditLogDocument): string {
  const story = document.story
    ? ['## Requests, in order', markdownBlock(render(storyLines(document)).trimEnd(), 'text')]
    : [];
  return markdown.render([
    '# Audit log',
    markdownText(describeLog(document)),
    ...story,
    ...tablesOf(document).flatMap((table) => [`## ${table.title}`, markdownTable(table)]),
    ...markdown.section('Not shown', document.notShown),
  ]);
}

const CSV_COLUMNS = [
  ...['list', 'guard', 'configuration', 'binding', 'resource', 'subresource', 'version'],
  ...[
    'namespace',
    'name',
    'owner',
    'generateName',
    'user',
    'client',
    'verb',
    'op',
    'path',
    'value',
  ],
  ...['cause', 'message', 'count', 'at', 'last'],
];

/** One table for all the lists, which its first column tells apart. */
function asCsv(document: AuditLogDocument): string {
  const lists: Readonly<Record<string, readonly object[]>> = {
    story: (document.story ?? []).flatMap((step) => [
      ...step.mutators.flatMap((call) =>
        (call.changes ?? [{}]).map((change) => ({
          ...step,
          ...call,
          ...change,
          guard: call.webhook,
          cause: '',
          message: call.outcome,
        })),
      ),
      { ...step, message: describeResult(step) },
    ]),
    mutations: document.mutations.map((row) => ({ ...row, op: row.op ?? 'changed' })),
    overwrites: document.overwrites.map((row) => ({
      ...row,
      ...row.later,
      message: `overwrites ${row.earlier.webhook}`,
    })),
    unchecked: document.unchecked.map((row) => ({
      ...row,
      message: `${row.type} webhook failed open`,
    })),
    denials: document.denials,
    failures: document.failures.map((row) => ({ ...row, message: row.meaning })),
    wouldDeny: document.wouldDeny,
    versions: document.versions.map((row) => ({
      ...row,
      verb: row.access,
      message: row.isOld ? 'old version' : '',
    })),
    bypasses: document.bypasses,
    notShown: document.notShown.map((message) => ({ message })),
  };
  const lines = Object.entries(lists).flatMap(([list, rows]) =>
    rows.map((row) => {
      const fields: Record<string, unknown> = { list, ...row };
      fields.guard ??= fields.webhook;
      return CSV_COLUMNS.map((column) => String(fields[column] ?? ''));
    }),
  );
  return csvOf([CSV_COLUMNS, ...lines]);
}

export const AUDIT_LOG_FORMATS = {
  text: asText,
  json: (document: AuditLogDocument) => printableJson(document, 2),
  markdown: asMarkdown,
  csv: asCsv,
};

export function exportCommandsText(commands: readonly ExportCommand[]): string {
  return render(
    commands.flatMap(({ platform, note, command }) => section(`${platform}. ${note}`, [command])),
  );
}
