// Requests that are small to send and costly to answer, and a server with the chart's heap for them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveHookscope, type Served } from './hookscope';

export const MEGABYTE = 1024 * 1024;

export function filled(line: string, megabytes: number): string {
  return line.repeat(Math.floor((megabytes * MEGABYTE) / line.length));
}

function documents(length: number, make: (index: number) => string): string {
  return Array.from({ length }, (_, index) => make(index)).join('---\n');
}

export function pods(length: number): string {
  const manifest = documents(length, (n) => `apiVersion: v1\nkind: Pod\nmetadata: {name: p${n}}\n`);
  return JSON.stringify({ manifest });
}

/** Valid YAML that takes a second or two to parse. */
export function configMaps(megabytes: number): string {
  const data = Array.from({ length: 1024 }, (_, n) => `  key${n}: `.padEnd(63, 'x')).join('\n');
  return documents(
    megabytes * 16,
    (n) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c${n}}\ndata:\n${data}\n`,
  );
}

export function failedCalls(megabytes: number): string {
  const line =
    'Error from server (InternalError): Internal error occurred: failed calling webhook "a.b.c": failed to call webhook: Post "https://a.b.svc:443/": context deadline exceeded\n';
  return JSON.stringify({ error: filled(line, megabytes) });
}

export async function serveInSmallHeap(objects: readonly object[], bin?: string): Promise<Served> {
  const folder = mkdtempSync(join(tmpdir(), 'hookscope-requests-'));
  const file = join(folder, 'cluster.json');
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  const env = { NODE_OPTIONS: '--max-old-space-size=512' };
  return serveHookscope(['-f', file, '--complete'], { env, bin }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}

export interface Posted {
  readonly status: number;
  readonly retryAfter: string | null;
  readonly text: string;
}

export async function post({ url }: Served, path: string, body: BodyInit): Promise<Posted> {
  const response = await fetch(url + path, { method: 'POST', body, duplex: 'half' } as RequestInit);
  const retryAfter = response.headers.get('retry-after');
  return { status: response.status, retryAfter, text: await response.text() };
}
