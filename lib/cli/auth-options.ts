import { readFileSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { messageOf, UserError } from '@/lib/base/errors';
import type { Auth, OidcAuth } from '@/lib/server/auth/settings';
import { isLoopback } from '@/lib/server/http/site';

export interface AuthOptions {
  readonly auth?: Auth['mode'];
  readonly publicUrl?: URL;
  readonly tokenFile?: string;
  readonly sessionHours: number;
  readonly sessionKeyFile?: string;
  readonly oidcIssuer?: URL;
  readonly oidcClientId?: string;
  readonly oidcClientSecretFile?: string;
  readonly oidcScope?: string;
  readonly oidcGroupsClaim?: string;
  readonly allowGroup?: readonly string[];
  readonly allowEmail?: readonly string[];
}

/** Secrets never come as a flag's value, which anyone on the machine can read. */
interface Secret {
  readonly flag: string;
  readonly variable: string;
  readonly minLength: number;
}

const TOKEN: Secret = { flag: '--token-file', variable: 'HOOKSCOPE_TOKEN', minLength: 16 };
const SESSION_KEY: Secret = {
  flag: '--session-key-file',
  variable: 'HOOKSCOPE_SESSION_KEY',
  minLength: 32,
};
const CLIENT_SECRET: Secret = {
  flag: '--oidc-client-secret-file',
  variable: 'HOOKSCOPE_OIDC_CLIENT_SECRET',
  minLength: 1,
};

const MAX_SESSION_HOURS = 7 * 24;

export function withAuthOptions(command: Command): Command {
  return command
    .optionsGroup('Sharing:')
    .addOption(
      new Option('--auth <mode>', 'how viewers sign in; needed outside loopback').choices([
        'oidc',
        'token',
        'none',
      ]),
    )
    .option('--public-url <url>', 'the address that viewers use', parsePublicUrl)
    .option('--token-file <file>', `the access token (or $${TOKEN.variable})`)
    .option('--session-hours <hours>', 'how long a sign-in lasts', parseHours, 8)
    .optionsGroup('With --auth oidc:')
    .option('--oidc-issuer <url>', "the provider's issuer URL", parseIssuer)
    .option('--oidc-client-id <id>', "Hookscope's client id at the provider")
    .option('--oidc-client-secret-file <file>', `its secret (or $${CLIENT_SECRET.variable})`)
    .option('--oidc-scope <scopes>', 'default: openid email profile, and groups if it is offered')
    .option('--oidc-groups-claim <claim>', 'the claim that lists groups (default: groups)')
    .option('--allow-group <group>', 'let this group in (repeatable)', collect)
    .option('--allow-email <address>', 'let this verified address in (repeatable)', collect)
    .option(
      '--session-key-file <file>',
      `seals cookies; the same on every replica (or $${SESSION_KEY.variable})`,
    );
}

export function openAuth(options: AuthOptions): Auth | undefined {
  refuseIgnoredFlags(options);
  switch (options.auth) {
    case 'oidc':
      return openOidc(options);
    case 'token': {
      const token = requireSecret(TOKEN, options.tokenFile, 'token');
      return { mode: 'token', token, sessionHours: options.sessionHours };
    }
    case 'none':
      return { mode: 'none' };
    case undefined:
      return undefined;
  }
}

/** Someone who gave one of these believes that it protects the server. */
function refuseIgnoredFlags(options: AuthOptions): void {
  const { auth, tokenFile, oidcIssuer, oidcClientId, allowGroup, allowEmail } = options;
  if (auth !== 'oidc' && (oidcIssuer ?? oidcClientId ?? allowGroup ?? allowEmail)) {
    throw new UserError('The --oidc-* and --allow-* flags have no effect without --auth oidc.');
  }
  if (auth !== 'oidc' && auth !== 'token' && tokenFile !== undefined) {
    throw new UserError('--token-file has no effect without --auth token or --auth oidc.');
  }
}

function openOidc(options: AuthOptions): OidcAuth {
  const { publicUrl, oidcIssuer, oidcClientId, allowGroup = [], allowEmail = [] } = options;
  if (!oidcIssuer) throw new UserError('--auth oidc needs --oidc-issuer.');
  if (!oidcClientId) throw new UserError('--auth oidc needs --oidc-client-id.');
  if (!publicUrl) {
    throw new UserError(
      '--auth oidc needs --public-url, where the provider sends viewers back to.',
    );
  }
  if (allowGroup.length + allowEmail.length === 0) {
    throw new UserError(
      '--auth oidc needs --allow-group or --allow-email, or anyone with an account at the provider could sign in.',
    );
  }
  return {
    mode: 'oidc',
    issuer: oidcIssuer,
    clientId: oidcClientId,
    clientSecret: readSecret(CLIENT_SECRET, options.oidcClientSecretFile),
    scope: options.oidcScope,
    allow: {
      groups: allowGroup,
      emails: allowEmail,
      groupsClaim: options.oidcGroupsClaim ?? 'groups',
    },
    publicUrl,
    token: readSecret(TOKEN, options.tokenFile),
    sessionKey: requireSecret(SESSION_KEY, options.sessionKeyFile, 'oidc'),
    sessionHours: options.sessionHours,
  };
}

function requireSecret(secret: Secret, file: string | undefined, mode: Auth['mode']): string {
  const value = readSecret(secret, file);
  if (value !== undefined) return value;
  throw new UserError(
    `--auth ${mode} needs ${secret.flag} or $${secret.variable}. Make one with: openssl rand -hex 32`,
  );
}

function readSecret(
  { flag, variable, minLength }: Secret,
  file: string | undefined,
): string | undefined {
  const origin = file === undefined ? `$${variable}` : `${flag} ${file}`;
  let value: string | undefined;
  try {
    value = (file === undefined ? process.env[variable] : readFileSync(file, 'utf8'))?.trim();
  } catch (error) {
    throw new UserError(`Cannot read ${origin}: ${messageOf(error)}`);
  }

  if (value === undefined) return undefined;
  if (value === '') throw new UserError(`${origin} is empty.`);
  if (/[^!-~]/.test(value)) {
    throw new UserError(`${origin} must hold one line of ASCII text with no spaces.`);
  }
  if (value.length < minLength) {
    throw new UserError(`${origin} is too easy to guess: use at least ${minLength} characters.`);
  }
  return value;
}

function collect(value: string, earlier: readonly string[] = []): readonly string[] {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
  return [...earlier, value];
}

function parseHours(value: string): number {
  const hours = Number(value);
  if (hours > 0 && hours <= MAX_SESSION_HOURS) return hours;
  throw new InvalidArgumentError(`Use a number above 0 and up to ${MAX_SESSION_HOURS}.`);
}

function parseHttpUrl(value: string): URL {
  if (/^https?:\/\//i.test(value) && URL.canParse(value)) return new URL(value);
  throw new InvalidArgumentError('Use a URL that starts with https:// or http://.');
}

function parsePublicUrl(value: string): URL {
  const url = parseHttpUrl(value);
  if (url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError('Hookscope is served at the root of a host: leave out the path.');
}

function parseIssuer(value: string): URL {
  const url = parseHttpUrl(value);
  if (url.protocol === 'https:' || isLoopback(url.hostname)) return url;
  throw new InvalidArgumentError('An issuer outside loopback must use https://.');
}
