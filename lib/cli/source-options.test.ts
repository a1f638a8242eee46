import { expect, it } from 'vitest';
import { parseTime } from './source-options';

it.each([
  ['1970-01-01T00:00:00Z', 0],
  ['1970-01-01T01:00:01+01:00', 1000],
])('reads the time %s', (text, milliseconds) => {
  expect(parseTime(text).getTime()).toBe(milliseconds);
});

it.each(['2026-01-31T03:02:00', '2026-13-31T03:02:00Z'])('refuses the time %s', (text) => {
  expect(() => parseTime(text)).toThrow('Use a time with its zone');
});
