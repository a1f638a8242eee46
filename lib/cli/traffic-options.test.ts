import { expect, it } from 'vitest';
import { parseDuration } from './traffic-options';

it.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['1m30s', 90_000],
  ['1h', 3_600_000],
])('reads %s', (text, duration) => {
  expect(parseDuration(text)).toBe(duration);
});

it.each(['', '30', '-5s', '5 s', '5sec', '0s', '2h'])('refuses "%s"', (text) => {
  expect(() => parseDuration(text)).toThrow('such as 30s');
});
