import { isUserError, UserError } from '@/lib/base/errors';
import { lineCounter, type Located } from './located';
import { parseJson } from './parse-json';
import { parseYaml, type YamlOptions } from './parse-yaml';
import { refuseArchive } from './read-text';
import { refuseOtherOutput, withoutTerminalText } from './terminal-output';

export const RENDER_ADVICE = 'Render it first: helm template CHART | hookscope audit -f -';

const STARTS_AS_JSON = /^\s*[[{][\s[{]*["\]}]/;
const TEMPLATE_ACTION =
  /(?<!\$)\{\{-?\s*(?:[.$]|\/\*|(?:if|with|range|include|template|define|toYaml)\b)/;

/** Why a text often fails to parse, where the parser's own complaint would not tell. */
const LIKELY_CAUSES: readonly (readonly [RegExp, string])[] = [
  [TEMPLATE_ACTION, `looks like an unrendered Helm template. ${RENDER_ADVICE}`],
  [/^```/m, 'is a Markdown fence. Remove it.'],
  [
    /^ *\u00A0|[:-]\u00A0/m,
    'has a no-break space, as text from a web page does. Use plain spaces.',
  ],
  [/^[ \t]*\/\//m, 'is a // comment, which neither JSON nor YAML has. Remove it.'],
];

/** JSON values may also be the documents of a YAML stream, or have comments between them. */
function isJson(text: string): boolean {
  return STARTS_AS_JSON.test(text) && !/\n(---|#)/.test(text);
}

/** The documents of a YAML or JSON text, without the empty ones. */
export function locateDocuments(
  name: string,
  written: string,
  options: YamlOptions = {},
): Located[] {
  const text = options.standard ? written : withoutTerminalText(written);
  if (!options.standard) refuseOtherOutput(name, text);
  try {
    const documents = isJson(text)
      ? parseJson(name, text, options.limits)
      : parseYaml(name, text, options);
    return documents.filter(({ value }) => value !== null);
  } catch (error) {
    if (!isUserError(error) || error.code !== 'bad-input') throw error;
    // A plain tar file is often valid UTF-8.
    refuseArchive(name);
    const [pattern, cause] = LIKELY_CAUSES.find(([each]) => each.test(text)) ?? [];
    if (!pattern) throw error;
    // A ConfigMap may hold any of these innocently, so the parser's complaint stays.
    const line = lineCounter(text)(text.search(pattern));
    throw new UserError(`${error.message.replace(/\.$/, '')}. Line ${line} ${cause}`);
  }
}

export function parseDocuments(
  name: string,
  text: string,
  options: YamlOptions = {},
): { value: unknown; line: number }[] {
  return locateDocuments(name, text, options).map(({ value, lineOf }) => ({
    value,
    line: lineOf(),
  }));
}
