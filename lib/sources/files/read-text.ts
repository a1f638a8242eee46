import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { isUserError, messageOf, UserError } from '@/lib/base/errors';
import { MAX_FILE_BYTES, tooLarge } from './limits';

export const STANDARD_INPUT = '-';

/** What messages and origins call a path. */
export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

export function unreadable(path: string, error: unknown): UserError {
  const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new UserError(`Cannot read ${nameOf(path)}: ${cause ?? messageOf(error)}`);
}

const ARCHIVE_ADVICE =
  'Render a Helm chart first, with "helm template CHART.tgz > rendered.yaml". Unpack any other archive.';

export function refuseArchive(name: string): void {
  if (/\.(tgz|tar|gz|zip|bz2|xz|zst|7z|rar)$/i.test(name)) {
    throw new UserError(`${name}: an archive, not YAML or JSON. ${ARCHIVE_ADVICE}`);
  }
}

export function decode(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    refuseArchive(name);
    throw new UserError(
      `${name}: not UTF-8 text. Save it again as UTF-8. ` +
        `In Windows PowerShell ">" writes UTF-16: use "| Out-File -Encoding utf8" instead.` +
        // A pipe or a request's body has no extension to tell an archive by.
        (extname(name) ? '' : ` Or is it an archive? ${ARCHIVE_ADVICE}`),
    );
  }
}

/** A pipe or a request may have no size, so the bytes are counted as they come. */
export async function readUpTo(
  maxBytes: number,
  name: string,
  stream: AsyncIterable<Uint8Array>,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(name, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readBytes(path: string, maxBytes: number): Promise<Uint8Array> {
  if (path === STANDARD_INPUT) return readUpTo(maxBytes, nameOf(path), process.stdin);
  if ((await stat(path)).size > maxBytes) throw tooLarge(path, maxBytes);
  return readUpTo(maxBytes, path, createReadStream(path, { highWaterMark: 1 << 20 }));
}

/** Reads a file, a pipe or, for `-`, standard input. */
export async function readText(path: string, maxBytes = MAX_FILE_BYTES): Promise<string> {
  try {
    return decode(nameOf(path), await readBytes(path, maxBytes));
  } catch (error) {
    throw isUserError(error) ? error : unreadable(path, error);
  }
}
