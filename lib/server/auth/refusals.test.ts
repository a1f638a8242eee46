import { expect, test } from 'vitest';
import { refusalReasons } from './refusals';

const BY_GROUP = { groups: ['platform'], emails: [], groupsClaim: 'groups' };
const BY_EMAIL = { groups: [], emails: ['kube@example.com'], groupsClaim: 'groups' };
const ID = '0b1f3c52-7a44-4c0e-9d57-2f6a8e1b9c30';

test.each([
  ['overage', { _claim_names: { groups: 'src1' } }, BY_GROUP, 'group overage'],
  ["overage's other sign", { hasgroups: true }, BY_GROUP, 'group overage'],
  ['overage beside roles', { hasgroups: true }, { ...BY_GROUP, groupsClaim: 'roles' }, 'no role'],
  ['no claim', {}, BY_GROUP, 'sent no "groups" claim. Either'],
  ['another claim', { roles: ['a'] }, BY_GROUP, '--oidc-groups-claim roles'],
  ['an empty claim', { groups: [] }, BY_GROUP, 'names no group'],
  ['a path', { groups: ['/Platform'] }, BY_GROUP, 'calls your group "/Platform"'],
  ['ids against names', { groups: [ID] }, BY_GROUP, 'object ids'],
  ['ids against ids', { groups: [ID] }, { ...BY_GROUP, groups: [ID.replace('0', '1')] }, ID],
  ['other groups', { groups: ['sales'] }, BY_GROUP, 'It holds sales.'],
  ['no address', {}, BY_EMAIL, 'no "email" claim'],
  ['an unlisted address', { email: 'a@b', email_verified: true }, BY_EMAIL, 'not on the allow'],
  ['an unverified address', { email: 'a@b', email_verified: false }, BY_EMAIL, 'is not verified'],
  ['no word on the address', { email: 'kube@example.com' }, BY_EMAIL, 'xms_edov'],
])('%s', (_, claims, allow, reason) => {
  const identity = { idToken: { sub: '1', ...claims }, userInfo: { sub: '1' } };
  expect(refusalReasons(identity, allow)).toEqual([expect.stringContaining(reason)]);
});

test('a UserInfo that failed is named, since it might have let them in', () => {
  const identity = { idToken: { sub: '1' }, userInfoFailure: 'fetch failed' };
  expect(refusalReasons(identity, BY_GROUP).at(-1)).toContain('could not be read: fetch failed');
});
