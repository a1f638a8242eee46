// How five providers differ, from their documentation or source.

export interface Account {
  readonly email: string;
  readonly groups?: readonly string[];
  readonly roles?: readonly string[];
}

export interface ProviderShape {
  readonly issuerPath: string;
  /** The scopes that discovery lists. */
  readonly offeredScopes: readonly string[];
  /** The error code for a wrong client secret. */
  readonly wrongSecret: string;
  /** The error that is sent back in place of a code, if any. */
  refusal?(account: Account, scopes: readonly string[]): Record<string, string> | undefined;
  idToken(account: Account, scopes: readonly string[]): object;
  userInfo(account: Account, scopes: readonly string[]): object;
}

const STANDARD_SCOPES = ['openid', 'email', 'profile'];

function refuseGroupsScope(_: Account, scopes: readonly string[]) {
  if (!scopes.includes('groups')) return undefined;
  return { error: 'invalid_scope', error_description: `Invalid scopes: ${scopes.join(' ')}` };
}

function googleClaims({ email }: Account) {
  const [, domain] = email.split('@');
  return { email, email_verified: true, hd: domain === 'example.com' ? domain : undefined };
}

function scopedClaims({ email, groups }: Account, scopes: readonly string[]) {
  return { email, email_verified: true, groups: scopes.includes('groups') ? groups : undefined };
}

function keycloakClaims({ email, groups }: Account) {
  return { email, email_verified: true, groups: groups?.map((group) => `/${group}`) };
}

export const PROVIDER_SHAPES = {
  'Entra ID': {
    issuerPath: '/TENANT_ID/v2.0',
    offeredScopes: [...STANDARD_SCOPES, 'offline_access'],
    wrongSecret: 'invalid_client',
    idToken: ({ email, groups = [], roles }) => ({
      ver: '2.0',
      tid: 'TENANT_ID',
      preferred_username: email,
      email,
      roles,
      ...(groups.length > 200
        ? {
            _claim_names: { groups: 'src1' },
            _claim_sources: { src1: { endpoint: 'https://graph.invalid/getMemberObjects' } },
          }
        : { groups }),
    }),
    userInfo: ({ email }) => ({ email }),
  },
  Google: {
    issuerPath: '',
    offeredScopes: STANDARD_SCOPES,
    wrongSecret: 'invalid_client',
    refusal: refuseGroupsScope,
    idToken: googleClaims,
    userInfo: googleClaims,
  },
  // The org server, whose ID token is thin when it comes with an access token.
  Okta: {
    issuerPath: '',
    offeredScopes: [...STANDARD_SCOPES, 'address', 'phone', 'offline_access', 'groups'],
    wrongSecret: 'invalid_client',
    refusal({ groups }) {
      if (!groups) {
        return { error: 'access_denied', error_description: 'User is not assigned to the client.' };
      }
      if (groups.length <= 100) return undefined;
      return { error: 'server_error', error_description: 'The claim matched too many groups.' };
    },
    idToken: ({ email }) => ({ ver: 1, email, preferred_username: email }),
    userInfo: scopedClaims,
  },
  Dex: {
    issuerPath: '/dex',
    offeredScopes: [...STANDARD_SCOPES, 'groups', 'offline_access'],
    wrongSecret: 'invalid_client',
    idToken: scopedClaims,
    userInfo: scopedClaims,
  },
  // A realm in which only another client has the scope `groups`.
  Keycloak: {
    issuerPath: '/realms/REALM',
    offeredScopes: [...STANDARD_SCOPES, 'roles', 'web-origins', 'groups'],
    wrongSecret: 'unauthorized_client',
    refusal: refuseGroupsScope,
    idToken: keycloakClaims,
    userInfo: keycloakClaims,
  },
} satisfies Record<string, ProviderShape>;
