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

export function readPasted(pasted: string): PastedText {
  const text = unescape(pasted);
  const positions = [...text.matchAll(/\S/g)].map(({ index }) => index);
  return {
    squeezed: squeeze(text),
    quote: (start, end) => {
      const [paragraph = ''] = text
        .slice(positions[start], positions[end] ?? text.length)
        .split(/\n\n|\nError from server|",\s?"|"\}/);
      return paragraph.replace(/\s+/g, ' ').trim();
    },
  };
}
