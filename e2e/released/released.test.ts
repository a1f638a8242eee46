import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { BUILT } from '@/e2e/support/hookscope';
import { fixture, missingFrom } from './facts';
import { surfaceOf } from './surface';

const releases = readdirSync(fixture('')).filter((name) => name.startsWith('surface-'));

let today;
beforeAll(async () => {
  today = await surfaceOf(BUILT);
});

describe.each(releases)('%s', (name) => {
  const released = load(readFileSync(fixture(name), 'utf8'));

  it.each(Object.keys(released))('keeps its %s', (part) => {
    expect(missingFrom(today[part], released[part])).toEqual([]);
  });
});
