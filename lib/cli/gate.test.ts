import { afterEach, expect, it } from 'vitest';
import { describeUnknownInputs } from '@/lib/model/snapshot/input-messages';
import { applyGate } from './gate';

afterEach(() => void (process.exitCode = undefined));

const gateWith = (state) => () =>
  applyGate(
    { failOn: 'warning', requireComplete: true },
    [],
    [{ check: 'a-check', reason: describeUnknownInputs([{ resource: 'services', state }]) }],
  );

it.each(['forbidden', 'error', 'loading'])(
  '--require-complete fails on an input that is %s',
  (state) => {
    expect(gateWith(state)).toThrow('Not evaluated: a-check.');
  },
);

it('--require-complete passes over an input that a snapshot predates', () => {
  gateWith('not-recorded')();
  expect(process.exitCode).toBe(0);
});
