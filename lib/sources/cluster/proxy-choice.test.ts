import { expect, test } from 'vitest';
import { chooseProxy } from './proxy-choice';

const PROXY = 'http://proxy.test:3128/';
const proxyOf = (server, environment, proxyUrl) =>
  chooseProxy(new URL(server), proxyUrl, environment)?.url.href;

test.each([
  { entry: 'a.test', direct: 'a.test', proxied: 'aa.test' },
  { entry: 'a.test', direct: 'b.a.test', proxied: 'a.test.b' },
  { entry: '.a.test', direct: 'b.a.test', proxied: 'a.test' },
  { entry: '*.a.test', direct: 'b.a.test', proxied: 'a.test' },
  { entry: 'b.test , A.Test,', direct: 'a.test', proxied: 'c.test' },
  { entry: 'a.test:443', direct: 'a.test', proxied: 'a.test:6443' },
  { entry: '192.0.2.1', direct: '192.0.2.1:6443', proxied: '192.0.2.10' },
  { entry: '192.0.2.1:6443', direct: '192.0.2.1:6443', proxied: '192.0.2.1' },
  { entry: '192.0.2.9/25', direct: '192.0.2.127', proxied: '192.0.2.128' },
  { entry: '2001:db8::/48', direct: '[2001:db8::1]', proxied: '[2001:db8:1::1]' },
  { entry: '2001:db8:0::1', direct: '[2001:db8::1]', proxied: '[2001:db8::2]' },
  { entry: '[2001:db8::1]:6443', direct: '[2001:db8::1]:6443', proxied: '[2001:db8::1]' },
  { entry: '192.0.2.0/99,:443,/', direct: 'localhost', proxied: '192.0.2.1' },
  { entry: '', direct: '127.1.2.3', proxied: '128.0.0.1' },
  { entry: '', direct: '[::1]', proxied: 'a.localhost' },
])('NO_PROXY=$entry exempts $direct, and not $proxied', ({ entry, direct, proxied }) => {
  const environment = { HTTPS_PROXY: PROXY, NO_PROXY: entry };
  expect(proxyOf(`https://${direct}`, environment)).toBeUndefined();
  expect(proxyOf(`https://${proxied}`, environment)).toBe(PROXY);
});

test.each([
  { name: 'lower case', environment: { HTTPS_PROXY: '', https_proxy: PROXY }, proxy: PROXY },
  { name: 'both cases', environment: { HTTPS_PROXY: PROXY, https_proxy: 'b:1' }, proxy: PROXY },
  { name: 'no scheme', environment: { HTTPS_PROXY: 'proxy.test:3128' }, proxy: PROXY },
  { name: 'other variables', environment: { HTTP_PROXY: PROXY, ALL_PROXY: PROXY } },
  { name: 'everything exempt', environment: { HTTPS_PROXY: PROXY, no_proxy: '*' } },
])('an environment with $name', ({ environment, proxy }) => {
  expect(proxyOf('https://a.test', environment)).toBe(proxy);
});

test('proxy-url wins over the environment, even on loopback', () => {
  expect(proxyOf('https://localhost', { HTTPS_PROXY: 'b:1', NO_PROXY: '*' }, PROXY)).toBe(PROXY);
});

test('an unusable proxy is named by its setting, which keeps its password unseen', () => {
  expect(() => proxyOf('https://a.test', { https_proxy: 'ftp://me:secret@b' })).toThrow(
    /^The proxy in https_proxy needs an http:\/\/, https:\/\/ or socks5:\/\/ address\.$/,
  );
});
