// Which proxy leads to an API server. The rules are those of Go's `httpproxy`, which kubectl uses.
import { BlockList, isIP, isIPv6 } from 'node:net';
import { ReadFailure } from './failure';

export interface Proxy {
  /** It may hold a password, so messages show only its scheme and host. */
  readonly url: URL;
  /** The setting that names it. */
  readonly source: string;
}

export interface Address {
  readonly host: string;
  readonly port: number;
}

type Environment = Readonly<Record<string, string | undefined>>;

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;
const PROXY_SCHEME = /^(https?|socks(4a?|5h?)?):$/;

export function addressOf({ protocol, hostname, port }: URL): Address {
  return {
    host: hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(port || (DEFAULT_PORTS[protocol] ?? SOCKS_PORT)),
  };
}

function isInRange(host: string, range: string): boolean {
  const [, network = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  if (!isIP(host) || isIP(host) !== isIP(network)) return false;
  const [family, length] = isIPv6(host) ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const prefix = Number(bits ?? length);
  if (prefix > length) return false;
  const addresses = new BlockList();
  addresses.addSubnet(network, prefix, family);
  return addresses.check(host, family);
}

export function isLoopback({ host }: Address): boolean {
  return host === 'localhost' || isInRange(host, '127.0.0.0/8') || isInRange(host, '::1');
}

/** `a.com` covers itself and its subdomains. `.a.com` and `*.a.com` cover only the subdomains. */
function isInDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(domain.replace(/^(\*?\.)?/, '.'));
}

function isExemptedBy(entry: string, { host, port }: Address): boolean {
  if (entry === '*') return true;
  const withPort = /^\[(.+)\]:(\d+)$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry);
  if (withPort && Number(withPort[2]) !== port) return false;
  const pattern = withPort?.[1] ?? entry;
  return isIP(host) ? isInRange(host, pattern) : isInDomain(host, pattern);
}

function isExempt(address: Address, environment: Environment): boolean {
  const entries = (environment.NO_PROXY || environment.no_proxy)?.toLowerCase().match(/[^,\s]+/g);
  return isLoopback(address) || (entries ?? []).some((entry) => isExemptedBy(entry, address));
}

function proxyAt(text: string, source: string): Proxy {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (url?.hostname && PROXY_SCHEME.test(url.protocol)) return { url, source };
  throw new ReadFailure(
    'other',
    `The proxy in ${source} needs an http://, https:// or socks5:// address.`,
  );
}

/** The kubeconfig's `proxy-url` always applies. `NO_PROXY` limits only the environment's proxy. */
export function chooseProxy(
  server: URL,
  proxyUrl: string | undefined,
  environment: Environment,
): Proxy | undefined {
  if (proxyUrl) return proxyAt(proxyUrl, "the kubeconfig's proxy-url");
  if (isExempt(addressOf(server), environment)) return undefined;
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  for (const name of [variable, variable.toLowerCase()]) {
    if (environment[name]) return proxyAt(environment[name], name);
  }
  return undefined;
}
