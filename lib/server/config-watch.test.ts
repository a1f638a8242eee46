import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '@/lib/sources/files/fixtures/scratch-folder';
import { readConfig } from '@/lib/sources/files/read-config';
import { watchConfig } from './config-watch';

const naming = (pattern) => `version: 1\nnamePattern: ${pattern}`;

/** Laid out as the kubelet mounts a ConfigMap. */
async function watched(mistakeIn = () => undefined) {
  const folder = scratchFolder({
    'one/hookscope.yaml': naming('a'),
    'two/hookscope.yaml': naming('b'),
  });
  const at = (name) => join(folder, name);
  const path = at('hookscope.yaml');
  symlinkSync('one', at('..data'));
  symlinkSync('..data/hookscope.yaml', path);

  const file = { path, read: () => readConfig(path, []) };
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let latest;
  const onChange = ({ config, configError }) => (latest = [config.namePattern, configError]);
  void watchConfig(file, await file.read(), {
    mistakeIn,
    onChange,
    signal: stop.signal,
    pollMs: 5,
  });
  const becomes = (pattern, error?) =>
    expect
      .poll(() => latest, { timeout: 10_000 })
      .toEqual([pattern, error && expect.stringContaining(error)]);
  return { at, path, becomes };
}

it('follows a ConfigMap that swaps its symlink, and an editor that replaces the file', async () => {
  const { at, path, becomes } = await watched();
  symlinkSync('two', at('..data_tmp'));
  renameSync(at('..data_tmp'), at('..data'));
  await becomes('b');

  for (const pattern of ['c', 'd']) {
    writeFileSync(at('new'), naming(pattern));
    renameSync(at('new'), path);
    await becomes(pattern);
  }
});

it('keeps the last good config while the file is bad or gone, and recovers', async () => {
  const { path, becomes } = await watched();
  writeFileSync(path, 'version: 1\nrequirments: []');
  await becomes('a', 'Did you mean "requirements"?');
  rmSync(path);
  await becomes('a', 'Cannot read');
  writeFileSync(path, naming('a'));
  await becomes('a');
});

it('holds a config back until the cluster agrees with it', async () => {
  let mistake = 'no such resource';
  const { path, becomes } = await watched(() => mistake);
  writeFileSync(path, naming('b'));
  await becomes('a', 'no such resource');
  mistake = undefined;
  await becomes('b');
});
