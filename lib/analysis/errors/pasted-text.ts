import { stripVTControlCharacters } from 'node:util';

/**
 * An error as it was first written, in two forms. Terminals and chat tools break lines anywhere,
 * also inside a name, so patterns are matched with all white space taken out.
 */
export interface PastedText {
  readonly squeezed: string;
  /** The readable text behind a range of `squeezed`, up to the end of its paragraph. */
  quote(start: number, end: number): string;
}

export function squeeze(text: string): string {
  return text.replace(/[\s\\]/g, '');
}

/** A pattern for squeezed text, which may be written with its spaces. */
export function squeezedPattern(source: string, flags?: string): RegExp {
  return new RegExp(source.replaceAll(' ', ''), flags);
}

function unescape(text: string): string {
  const decoded = text
    .replace(/\\{1,8}(?:u([\da-f]{4})|x([\da-f]{2}))/gi, (_, long?: string, short?: string) =>
      String.fromCharCode(parseInt(long ?? short ?? '', 16)),
    )
    .replace(/\r|\\{1,8}r/g, '')
    .replace(/\\{1,8}t/g, ' ')
    .replace(/\\{1,8}n/g, '\n');
  return (
    stripVTControlCharacters(decoded)
      // A colour code that lost its escape character on the way.
      .replace(/(?:\^\[|␛)?\[[\d;]{1,12}m/g, '')
      .replace(/&quot;|&#34;|[“”]/g, '"')
      .replace(/&#39;|[‘’]/g, "'")
      // The margins of Terraform, of tables and of quoted mail.
      .replace(/[│┃]|^[ \t]{0,8}[>|] /gm, ' ')
      .replaceAll('\\', '')
  );
}

/** Where each character that is not white space stands. */
function positionsIn(text: string, squeezed: string): Uint32Array {
  const positions = new Uint32Array(squeezed.length);
  for (let index = 0, found = 0; found < squeezed.length; index += 1) {
    if (text[index] === squeezed[found]) positions[found++] = index;
  }
  return positions;
}

export function readPasted(pasted: string): PastedText {
  const text = unescape(pasted);
  const squeezed = squeeze(text);
  let positions: Uint32Array | undefined;
  return {
    squeezed,
    quote: (start, end) => {
      positions ??= positionsIn(text, squeezed);
      const [paragraph = ''] = text
        .slice(positions[start], positions[end] ?? text.length)
        .split(/\n\n|\nError from server|",\s?"|"\}/, 1);
      return paragraph.replace(/\s+/g, ' ').trim();
    },
  };
}
