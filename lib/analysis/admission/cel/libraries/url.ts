// Mirrors k8s.io/apiserver: cel/library/urls.go. Go's net/url takes other texts than a browser's URL
// does, and leaves hosts, ports and paths as they are written.
import { fail } from '@/lib/analysis/admission/cel/halt';
import { Opaque, type Value } from '@/lib/analysis/admission/cel/values';
import { groupBy } from '@/lib/base/collections';
import { canonicalIpv6 } from './network';
import { instanceOf, overload, STRING, type Overload } from './overload';

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w.:~!$&'()*+,;=%@-]*$/;
/** Only `%` itself and bytes beyond ASCII may be escaped. */
const HOST = /^([\w.~!$&'()*+,;=:[\]<>"\x80-\uffff-]|%25|%[89a-f][\da-f])*$/i;
const ESCAPED_PATH = /^[\w.~!$&'()*+,;=:@[\]%/-]*$/;

interface Parts {
  readonly scheme: string;
  readonly user?: string;
  readonly host: string;
  readonly path: string;
  readonly query?: string;
  /** All that follows the scheme, if that does not start with a slash. */
  readonly opaque?: string;
}

class Url extends Opaque {
  readonly type = 'kubernetes.URL';
  readonly identity: string;

  constructor(
    readonly parts: Parts,
    fragment = '',
  ) {
    super();
    this.identity = JSON.stringify([parts, fragment]);
  }
}

function cut(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** One character for each byte. */
function unescapedBytes(text: string): string {
  return Buffer.from(text)
    .toString('latin1')
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

const unescaped = (text: string): string => Buffer.from(unescapedBytes(text), 'latin1').toString();

function escapedPath(path: string): string {
  if (ESCAPED_PATH.test(path)) return path;
  return unescapedBytes(path).replace(
    /[^\w.~$&+,/:;=@-]/g,
    (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`,
  );
}

function isHost(host: string): boolean {
  if (!HOST.test(host)) return false;
  if (!host.includes('[')) return !host.includes(':') || /:\d*$/.test(host);
  const [, address = ''] = /^\[([^%\]]*)(?:%25[^\]]+)?\](?::\d*)?$/.exec(host) ?? [];
  return canonicalIpv6(address) !== undefined;
}

/** In a request, `//a/b` is a path. Elsewhere it starts with a host. */
function parse(text: string, isRequest: boolean): Parts | undefined {
  if (/[^ -~\x80-\uffff]/.test(text)) return undefined;
  if (text === '*') return { scheme: '', host: '', path: text };
  const [, written = '', rest = ''] = /^(?:([a-z][a-z\d+.-]*):)?([^]*)$/i.exec(text) ?? [];
  const scheme = written.toLowerCase();
  const [location, query] = cut(rest, '?');
  if (!location.startsWith('/')) {
    return scheme ? { scheme, host: '', path: '', query, opaque: location } : undefined;
  }

  const mayHaveHost = scheme || (!isRequest && !location.startsWith('///'));
  const [, authority = '', path = location] =
    (mayHaveHost && /^\/\/([^/]*)([^]*)$/.exec(location)) || [];
  const at = authority.lastIndexOf('@');
  const [user, host] = [at < 0 ? undefined : authority.slice(0, at), authority.slice(at + 1)];
  if (BAD_ESCAPE.test(location) || !USER.test(user ?? '') || !isHost(host)) return undefined;
  return { scheme, user, host: unescaped(host), path: escapedPath(path), query };
}

export function isUrl(text: string): boolean {
  return parse(text, true) !== undefined;
}

function toUrl(text: string): Url {
  const [rest, fragment = ''] = cut(text, '#');
  const parts = isUrl(text) && !BAD_ESCAPE.test(fragment) && parse(rest, false);
  return parts ? new Url(parts, fragment) : fail('URL parse error during conversion from string');
}

function queryOf({ parts: { query = '' } }: Url): Value {
  const pairs = query
    .split('&')
    .filter((pair) => pair !== '' && !pair.includes(';') && !BAD_ESCAPE.test(pair))
    .map((pair) => cut(pair.replaceAll('+', ' '), '='));
  const byKey = groupBy(pairs, ([key]) => unescaped(key));
  return new Map(
    [...byKey].map(([key, all]) => [key, all.map(([, value = '']) => unescaped(value))]),
  );
}

const URL_VALUE = instanceOf(Url);

export const URLS: readonly Overload[] = [
  overload('url', [STRING], toUrl),
  overload('isURL', [STRING], isUrl),
  overload('.getScheme', [URL_VALUE], ({ parts }) => parts.scheme),
  overload('.getHost', [URL_VALUE], ({ parts }) => parts.host),
  overload('.getHostname', [URL_VALUE], ({ parts }) =>
    parts.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'),
  ),
  overload('.getPort', [URL_VALUE], ({ parts }) => /:(\d*)$/.exec(parts.host)?.[1] ?? ''),
  overload('.getEscapedPath', [URL_VALUE], ({ parts }) => parts.path),
  overload('.getQuery', [URL_VALUE], queryOf),
];
