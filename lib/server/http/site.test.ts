import { expect, test } from 'vitest';
import { isCrossSite, isOwnHost, localUrl } from './site';

const SITES = {
  laptop: { host: '127.0.0.1' },
  direct: { host: '0.0.0.0' },
  published: { host: '0.0.0.0', publicUrl: new URL('https://hooks.example.com') },
};

test.each([
  ['laptop', 'localhost:8080/', true],
  ['laptop', '[::1]:3000/', true],
  ['laptop', '127.0.0.1.example.com/', false],
  ['laptop', 'localhost.example.com/', false],
  ['laptop', '192.0.2.7/', false],
  ['direct', '192.0.2.7:3000/', true],
  ['direct', 'hooks.example.com/', false],
  ['published', 'HOOKS.example.com/', true],
  ['published', 'other.example.com/', false],
  ['published', '192.0.2.7/', false],
  ['published', '192.0.2.7/metrics', true],
  ['published', '[2001:db8::7]:3000/readyz', true],
  ['published', 'other.example.com/metrics', false],
] as const)('a %s server answers %s: %s', (site, address, expected) => {
  expect(isOwnHost(new URL(`http://${address}`), SITES[site])).toBe(expected);
});

test.each([
  ['a script', {}, false],
  ['our own page', { origin: 'http://localhost:3000', 'sec-fetch-site': 'same-origin' }, false],
  ['our page, through a proxy that rewrites Host', { origin: 'https://hooks.example.com' }, false],
  ['another port', { origin: 'http://localhost:8080' }, true],
  ['a sandboxed frame', { origin: 'null' }, true],
  ['a sibling subdomain', { 'sec-fetch-site': 'same-site' }, true],
])('a POST from %s', (_, headers, expected) => {
  expect(isCrossSite({ host: 'localhost:3000', ...headers }, SITES.published)).toBe(expected);
});

test.each([
  ['127.0.0.1', 'http://127.0.0.1:80'],
  ['::1', 'http://[::1]:80'],
  ['0.0.0.0', 'http://localhost:80'],
])('a server on %s is at %s', (host, url) => {
  expect(localUrl(host, 80)).toBe(url);
});
