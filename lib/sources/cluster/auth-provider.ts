// The kubeconfig's `auth-provider`, which came before credential plugins.
import type { UserEntry } from './kubeconfig';

type AuthProvider = NonNullable<UserEntry['auth-provider']>;

function expiryOf(jwt: string): number {
  try {
    const claims = Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString();
    return (JSON.parse(claims) as { exp: number }).exp * 1000;
  } catch {
    // The API server is the judge of a token that cannot be read.
    return Infinity;
  }
}

export function needsRenewal({ name, config }: AuthProvider): boolean {
  const token = config?.['id-token'];
  return name === 'oidc' && (typeof token !== 'string' || expiryOf(token) <= Date.now());
}

/**
 * Renewing is left to kubectl. A refresh token may work only once, so using it without writing the
 * kubeconfig would log the user out.
 */
function renewalAdvice({ config }: AuthProvider): string {
  const problem = `The kubeconfig's OIDC id-token ${config?.['id-token'] ? 'has expired' : 'is missing'}`;
  return config?.['refresh-token']
    ? `${problem}. Run "kubectl version" with the same kubeconfig and context, which renews it.`
    : `${problem}, and there is no refresh-token. Log in again to get a new kubeconfig.`;
}

/** `gcp` and `azure`, which kubectl had until 1.26. */
async function vendorAuthorization(authProvider: AuthProvider): Promise<string | undefined> {
  // The library is slow to load, and nothing else needs it.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'cluster', server: '', skipTLSVerify: false },
    { name: 'user', authProvider },
  );
  const headers: { Authorization?: string } = {};
  await config.applyToHTTPSOptions({ headers });
  return headers.Authorization;
}

/** The value of the Authorization header. */
export async function providerAuthorization(provider: AuthProvider): Promise<string | undefined> {
  if (provider.name !== 'oidc') return vendorAuthorization(provider);
  if (needsRenewal(provider)) throw new Error(renewalAdvice(provider));
  return `Bearer ${String(provider.config?.['id-token'])}`;
}
