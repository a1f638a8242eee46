import { markdownText } from './escape';
import type { Section } from './wording';

export type Blocks = readonly (string | false | undefined)[];

export function render(blocks: Blocks): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${markdownText(item)}`).join('\n');
}

export function warnings(sentences: Blocks): Blocks {
  return sentences.map((sentence) => sentence && `> **${markdownText(sentence)}**`);
}

export function section(title: string, items: readonly string[], level = '##'): string[] {
  return items.length > 0 ? [`${level} ${title}`, bullets(items)] : [];
}

export function sections(list: readonly Section[]): string[] {
  return list.flatMap(({ title, items }) => section(title, items));
}

export function table(columns: readonly string[], rows: readonly (readonly string[])[]): string {
  return [columns, columns.map(() => '---'), ...rows.map((row) => row.map(markdownText))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
