import type { UserInfo } from '@/lib/analysis/admission/request';
import { unique } from '@/lib/base/collections';

const AUTHENTICATED = 'system:authenticated';
const UNAUTHENTICATED = 'system:unauthenticated';

/** The API server ends every list of groups with one of these two. */
export function hasAllGroups({ groups }: UserInfo): boolean {
  return groups.includes(AUTHENTICATED) || groups.includes(UNAUTHENTICATED);
}

/** Adds the groups that come with the name, in the API server's order. */
export function withImpliedGroups(user: UserInfo): UserInfo {
  const [, namespace] = /^system:serviceaccount:([^:]+):[^:]+$/.exec(user.username) ?? [];
  const ofAccount = namespace
    ? ['system:serviceaccounts', `system:serviceaccounts:${namespace}`]
    : [];
  const ofAnyone = user.username === 'system:anonymous' ? UNAUTHENTICATED : AUTHENTICATED;
  const groups = [...ofAccount, ...user.groups, ...(hasAllGroups(user) ? [] : [ofAnyone])];
  return { ...user, groups: unique(groups) };
}
