import { messageOf, UserError } from '@/lib/base/errors';
import { MAX_DEPTH, FILE_LIMITS, tooDeep, tooManyDocuments, tooManyValues } from './limits';
import { lineCounter, offsetOf, positionAt, type Located, type Position } from './located';

// JSON.parse reads the values. The scanning here adds what it lacks: limits that apply before
// memory is spent, values that follow one another, and lines.

function skipSpace(text: string, start: number): number {
  const space = /[ \t\r\n\uFEFF]*/y;
  space.lastIndex = start;
  return space.test(text) ? space.lastIndex : text.length;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Visits the brackets and commas of the collection at `start`, and returns where it ends. */
function scan(text: string, start: number, visit: (offset: number, depth: number) => void): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    switch (text[at]) {
      case '"':
        at = closingQuote(text, at);
        break;
      case '{':
      case '[':
        visit(at, ++depth);
        break;
      case ',':
        visit(at, depth);
        break;
      case '}':
      case ']':
        if (--depth <= 0) return at + 1;
    }
  }
  return text.length;
}

function* childrenOf(text: string, start: number): Generator<[string, Position]> {
  if (text[start] !== '{' && text[start] !== '[') return;
  const entries: number[] = [];
  scan(text, start, (offset, depth) => {
    if (depth === 1) entries.push(skipSpace(text, offset + 1));
  });
  for (const [index, offset] of entries.entries()) {
    if (text[start] === '[') {
      yield [String(index), positionAt(offset, () => childrenOf(text, offset))];
    } else if (text[offset] === '"') {
      const keyEnd = closingQuote(text, offset) + 1;
      const valueStart = skipSpace(text, text.indexOf(':', keyEnd) + 1);
      const key = JSON.parse(text.slice(offset, keyEnd)) as string;
      yield [key, positionAt(offset, () => childrenOf(text, valueStart))];
    }
  }
}

/** V8 gives either a position or an excerpt. The excerpt may be a secret, so it is not shown. */
function explain(error: unknown, source: string): { offset: number; cause: string } {
  const message = messageOf(error);
  const [, cause, position] = /^([^"]*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  if (cause) return { offset: Number(position), cause };
  if (message.startsWith('Unexpected end')) return { offset: source.length, cause: message };

  const [, cut, excerpt = ''] = /, (\.{3})?"(.*)"\.* is not valid JSON$/s.exec(message) ?? [];
  const excerptRadius = 10;
  const offset = source.indexOf(excerpt) + (cut ? excerptRadius : 0);
  return { offset, cause: 'Unexpected character' };
}

/** One JSON value, or several in a row as `jq` and `kubectl get --watch` print them. */
export function parseJson(file: string, text: string, limits = FILE_LIMITS): Located[] {
  const lineAt = lineCounter(text);
  const documents: Located[] = [];
  let values = 0;

  const read = (start: number): number => {
    if (documents.length === limits.documents) throw tooManyDocuments(file, limits.documents);
    const end = scan(text, start, (offset, depth) => {
      if (depth > MAX_DEPTH) throw tooDeep(`${file}:${lineAt(offset)}`);
      if (++values > limits.jsonValues) throw tooManyValues(file, limits.jsonValues);
    });
    const source = text.slice(start, end);
    const root = positionAt(start, () => childrenOf(text, start));
    try {
      const value: unknown = JSON.parse(source);
      documents.push({ file, value, lineOf: (path) => lineAt(offsetOf(root, path)) });
    } catch (error) {
      const { offset, cause } = explain(error, source);
      throw new UserError(`${file}:${lineAt(start + offset)}: not valid JSON: ${cause}`);
    }
    return end;
  };

  let next = skipSpace(text, 0);
  while (next < text.length) next = skipSpace(text, read(next));
  return documents;
}
