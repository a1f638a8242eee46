import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { sumOf } from '@/lib/base/collections';
import type { LogFile } from '@/lib/sources/audit-log/read-log';
import { orUnreadable } from '@/lib/sources/files/list-files';
import { nameOf, STANDARD_INPUT } from '@/lib/sources/files/read-text';

const PROGRESS_MS = 250;
const CHUNK_BYTES = 256 * 1024;
const CLEAR_LINE = '\r\x1b[K';

const inMegabytes = (bytes: number): number => Math.round(bytes / 1024 / 1024);

/** NaN for a pipe. A missing file fails here, before minutes go into the others. */
async function sizeOf(path: string): Promise<number> {
  if (path === STANDARD_INPUT) return NaN;
  const status = await orUnreadable(path, stat(path));
  return status.isFile() ? status.size : NaN;
}

/** While `read` runs, a terminal shows how far it has come. */
export async function withLogFiles<Result>(
  paths: readonly string[],
  read: (files: readonly LogFile[]) => Promise<Result>,
): Promise<Result> {
  const total = sumOf(await Promise.all(paths.map(sizeOf)), (size) => size);
  let done = 0;
  const files = paths.map((path) => ({
    name: nameOf(path),
    async *open() {
      const stream =
        path === STANDARD_INPUT
          ? process.stdin
          : createReadStream(path, { highWaterMark: CHUNK_BYTES });
      for await (const chunk of stream as AsyncIterable<Buffer>) {
        done += chunk.length;
        yield chunk;
      }
    },
  }));
  if (!process.stderr.isTTY) return read(files);

  const progress = setInterval(() => {
    const goal = total ? ` of ${inMegabytes(total)}` : '';
    process.stderr.write(`${CLEAR_LINE}Read ${inMegabytes(done)}${goal} MB`);
  }, PROGRESS_MS);
  return read(files).finally(() => {
    clearInterval(progress);
    process.stderr.write(CLEAR_LINE);
  });
}
