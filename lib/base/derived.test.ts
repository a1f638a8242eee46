import { expect, it, vi } from 'vitest';
import { derived } from './derived';

const state = { useLeft: true, left: [1, 2], right: [3] };

it('runs again only when a field that it read has changed', () => {
  const compute = vi.fn((given) => (given.useLeft ? given.left : given.right).length);
  const length = derived(compute);

  expect([length(state), length({ ...state, right: [] })]).toEqual([2, 2]);
  expect(compute).toHaveBeenCalledTimes(1);
  expect([length({ ...state, left: [] }), length({ ...state, useLeft: false })]).toEqual([0, 1]);
  expect(length(state)).toBe(2);
  expect(compute).toHaveBeenCalledTimes(3);
});

it('depends on what a remembered function inside it once read', () => {
  const inner = derived((given) => given.left.length);
  const outer = derived((given) => inner(given) + given.right.length);
  inner(state);

  expect([outer(state), outer({ ...state, left: [] })]).toEqual([3, 1]);
});

it('keeps a result for each of its other arguments', () => {
  const scaled = derived((given, { factor }) => given.left.map((each) => each * factor));
  const [double, triple] = [{ factor: 2 }, { factor: 3 }];

  expect([scaled(state, double), scaled(state, triple)]).toEqual([
    [2, 4],
    [3, 6],
  ]);
  expect(scaled({ ...state }, double)).toBe(scaled(state, double));
});

it('refuses a read that comes too late to be recorded', () => {
  const reader = derived((given) => () => given.left);
  expect(reader(state)).toThrow('revoked');
});
