// A tab keeps the results of its comparisons, for Back and reload. It never keeps the files,
// because rendered manifests often hold Secrets.
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import type { ComparisonView } from '@/lib/present/views/comparison';
import { fetchJson } from './api';
import { useClusterParameter, useScope } from './url-state';

const PREFIX = 'hookscope-comparison';
/** A tab can outlive an upgrade of Hookscope, whose page may not fit what an earlier one stored. */
const FORMAT = 2;

export interface KeptComparison {
  readonly view: ComparisonView;
  readonly comparedAt: string;
  /** False if it is too large for the browser's storage, or that is denied. */
  readonly survivesReload: boolean;
}

const inMemory = new Map<string, KeptComparison>();

function keyOf(cluster: string | undefined, id: string): string {
  return `${PREFIX} ${id} ${cluster ?? ''} ${FORMAT}`;
}

/** Oldest first. */
function storedKeys(): string[] {
  return Object.keys(sessionStorage)
    .filter((each) => each.startsWith(PREFIX))
    .sort();
}

export function forgetComparisons(): void {
  inMemory.clear();
  try {
    for (const key of storedKeys()) sessionStorage.removeItem(key);
  } catch {
    // A browser may deny storage.
  }
}

/** Makes room by dropping the oldest. */
function store(key: string, text: string): void {
  for (const oldest of storedKeys()) {
    try {
      return sessionStorage.setItem(key, text);
    } catch {
      sessionStorage.removeItem(oldest);
    }
  }
  sessionStorage.setItem(key, text);
}

function keep(cluster: string | undefined, view: ComparisonView): string {
  const now = new Date();
  const id = now.getTime().toString(36);
  const key = keyOf(cluster, id);
  const kept = { view, comparedAt: now.toISOString(), survivesReload: true };
  try {
    store(key, JSON.stringify(kept));
    inMemory.set(key, kept);
  } catch {
    inMemory.set(key, { ...kept, survivesReload: false });
  }
  return id;
}

function recall(key: string): KeptComparison | null {
  try {
    const text = inMemory.has(key) ? null : sessionStorage.getItem(key);
    if (text) inMemory.set(key, JSON.parse(text) as KeptComparison);
  } catch {
    // A browser may deny storage.
  }
  return inMemory.get(key) ?? null;
}

/** Null if this tab does not have it. Undefined until the browser has been asked. */
export function useKeptComparison(id: string): KeptComparison | null | undefined {
  const key = keyOf(useClusterParameter(), id);
  return useSyncExternalStore(
    neverChanges,
    () => recall(key),
    () => undefined,
  );
}

function neverChanges(): () => void {
  return () => {};
}

interface Upload {
  readonly files: readonly File[];
  readonly release?: string;
}

/** Compares files with the page's cluster, and gives the id of the result. */
export function useCompare(): UseMutationResult<string, Error, Upload> {
  const scope = useScope();
  return useMutation({
    async mutationFn({ files, release }) {
      if (files.length === 0) throw new Error('That folder holds no .yaml, .yml or .json file.');
      const body = new FormData();
      for (const file of files) body.append('file', file, file.webkitRelativePath || file.name);
      const post = { method: 'POST', body };
      const view = await fetchJson<ComparisonView>(
        '/api/views/upload',
        { ...scope, release },
        post,
      );
      return keep(scope.cluster, view);
    },
  });
}
