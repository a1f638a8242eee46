import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { STANDARD_INPUT, unreadable } from './read-text';

const IGNORED_FOLDERS = new Set(['.git', 'node_modules']);

/** macOS leaves a binary `._name.yaml` beside each file in archives and on foreign disks. */
export function hasManifestExtension(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path) && !/(^|[\\/])\._[^\\/]*$/.test(path);
}

export function orUnreadable<T>(path: string, action: Promise<T>): Promise<T> {
  return action.catch((error: unknown) => Promise.reject(unreadable(path, error)));
}

export async function isFolder(path: string): Promise<boolean> {
  return path !== STANDARD_INPUT && (await orUnreadable(path, stat(path))).isDirectory();
}

/** Every file below a folder, in name order. Links are followed, into each folder only once. */
export async function listFiles(folder: string, visited = new Set<string>()): Promise<string[]> {
  const real = await orUnreadable(folder, realpath(folder));
  if (visited.has(real)) return [];
  visited.add(real);

  const files: string[][] = [];
  for (const name of (await orUnreadable(folder, readdir(folder))).sort()) {
    if (IGNORED_FOLDERS.has(name)) continue;
    const path = join(folder, name);
    // A dangling link is listed, so that reading it gives an error if it is named like a manifest.
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isDirectory()) files.push(await listFiles(path, visited));
    else if (!stats || stats.isFile()) files.push([path]);
  }
  return files.flat();
}
