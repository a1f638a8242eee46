// Mirrors k8s.io/apiserver: cel/library/format.go.
import { open } from '@/lib/analysis/admission/cel/knowledge';
import { Opaque, Optional } from '@/lib/analysis/admission/cel/values';
import { isDate } from './time';
import { instanceOf, overload, STRING, type Overload } from './overload';
import { isUrl } from './url';

/** Whether a text passes each rule of a format. Each one that it fails gives a message. */
type Rules = (text: string) => boolean[];

const LABEL = /^(?!-)[a-z\d-]+(?<!-)$/;
const NAME = /^(?![_.-])[\w.-]+(?<![_.-])$/;
const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/;

const fits = (text: string, bytes: number): boolean => Buffer.byteLength(text) <= bytes;

const dns1123Label: Rules = (text) => [fits(text, 63), LABEL.test(text)];
const dns1035Label: Rules = (text) => [fits(text, 63), LABEL.test(text) && /^[a-z]/.test(text)];
const dns1123Subdomain: Rules = (text) => [
  fits(text, 253),
  text.split('.').every((label) => LABEL.test(label)),
];

/** A name is appended to a prefix, so it may end with a dash. */
function prefixOf(rules: Rules): Rules {
  return (text) => rules(text.replace(/[^]-$/, 'a'));
}

function qualifiedName(text: string): boolean[] {
  const [name = '', prefix, ...more] = text.split('/').reverse();
  if (more.length > 0) return [false];
  const ofPrefix = prefix ? dns1123Subdomain(prefix) : [prefix === undefined];
  return [...ofPrefix, name !== '' && fits(name, 63), NAME.test(name)];
}

function datetime(text: string): boolean[] {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return [isDate(date) && TIME.test(time)];
}

class Format extends Opaque {
  readonly type = 'kubernetes.NamedFormat';

  constructor(
    readonly identity: string,
    readonly rules: Rules,
  ) {
    super();
  }
}

const NAMED = Object.entries<Rules>({
  dns1123Label,
  dns1035Label,
  dns1123Subdomain,
  dns1123LabelPrefix: prefixOf(dns1123Label),
  dns1035LabelPrefix: prefixOf(dns1035Label),
  dns1123SubdomainPrefix: prefixOf(dns1123Subdomain),
  qualifiedName,
  labelValue: (text) => [fits(text, 63), text === '' || NAME.test(text)],
  uri: (text) => [isUrl(text)],
  uuid: (text) => [UUID.test(text)],
  byte: (text) => [text.length % 4 === 0 && /^[a-z\d+/]+={0,2}$/i.test(text)],
  date: (text) => [isDate(text)],
  datetime,
}).map(([name, rules]) => new Format(name, rules));

/** The messages are reworded between releases, so only their number is known. */
function validate({ rules }: Format, text: string): Optional {
  const messages = rules(text).flatMap((passes) => (passes ? [] : [open()]));
  return new Optional(messages.length > 0 ? messages : undefined);
}

const FORMAT = instanceOf(Format);

export const FORMATS: readonly Overload[] = [
  ...NAMED.map((format) => overload(`format.${format.identity}`, [], () => format)),
  overload(
    'format.named',
    [STRING],
    (name) => new Optional(NAMED.find(({ identity }) => identity === name)),
  ),
  overload('.validate', [FORMAT, STRING], validate),
];
