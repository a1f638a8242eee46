import { Option } from 'commander';
import { printable } from '@/lib/present/exports/escape';

export const EXIT = { done: 0, findings: 1, failed: 2 } as const;

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(text);
}

/** Everything else goes to standard error. */
export function printNotice(message: string): void {
  process.stderr.write(`hookscope: ${message.split('\n').map(printable).join('\n  ')}\n`);
}

export function outputOption(...formats: readonly string[]): Option {
  return new Option('-o, --output <format>', 'the form of the result')
    .choices(formats)
    .default('text');
}
