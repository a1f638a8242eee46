import { printable } from '@/lib/present/exports/escape';
import type { WebhookRef } from '@/lib/model/snapshot/snapshot';
import type { Section } from '@/lib/present/exports/wording';

/** Lines that do not apply are left as false or undefined. */
export type Lines = readonly (string | false | undefined)[];

export function render(lines: Lines): string {
  return `${lines
    .filter((line) => typeof line === 'string')
    .map(printable)
    .join('\n')
    .trim()}\n`;
}

export function indent(lines: Lines): Lines {
  return lines.map((line) => line && `  ${line}`);
}

export function section(title: string, lines: Lines): Lines {
  return lines.some(Boolean) ? ['', title, ...indent(lines)] : [];
}

export function sections(list: readonly Section[]): Lines {
  return list.flatMap(({ title, items }) => section(title, items));
}

export function labelled(label: string, text: string | undefined): Lines {
  return (
    text?.split('\n').map((line, index) => `${(index === 0 ? label : '').padEnd(7)}${line}`) ?? []
  );
}

export function nameOf({ type, configuration, webhook }: WebhookRef): string {
  return `${webhook} (${type}, in ${configuration})`;
}
