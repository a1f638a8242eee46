import { expect, test } from 'vitest';
import { isAllowed } from './allow-list';

const ALLOW = { groups: ['platform'], emails: ['kube@example.com'], groupsClaim: 'roles' };

test.each([
  ['a listed group', { roles: ['sales', 'platform'] }, true],
  ['a lone group as a string', { roles: 'platform' }, true],
  ['a group that only starts alike', { roles: 'platform-guests' }, false],
  ['the group in another claim', { groups: ['platform'] }, false],
  ['a verified address in another case', { email: 'Kube@Example.com', email_verified: true }, true],
  ['an unverified address', { email: 'kube@example.com', email_verified: false }, false],
  ['an address not said to be verified', { email: 'kube@example.com' }, false],
  ['an address in a verified domain', { email: 'kube@example.com', xms_edov: true }, true],
  ['an address in an unverified domain', { email: 'kube@example.com', xms_edov: false }, false],
  ['a lookalike address', { email: '\u212Aube@example.com', email_verified: true }, false],
])('%s', (_, claims, expected) => {
  expect(isAllowed({ sub: '1', ...claims }, ALLOW)).toBe(expected);
});
