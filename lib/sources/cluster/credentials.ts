import { readFile } from 'node:fs/promises';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { isUserError, messageOf } from '@/lib/base/errors';
import type { Access } from './access';
import { runExecPlugin, type ExecCredential } from './exec-plugin';
import { ReadFailure } from './failure';
import type { UserEntry } from './kubeconfig';
import type { Timings } from './timings';

/** TLS settings, authentication headers, and a new agent that knows the way through any proxy. */
export type SignedOptions = RequestOptions & { agent: Agent; headers: OutgoingHttpHeaders };

interface PluginRun {
  readonly outcome: Promise<ExecCredential>;
  readonly finishedAt: number;
  validUntil: number;
}

function impersonationHeaders(user: UserEntry): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  return Object.fromEntries(
    [
      ['impersonate-user', user.as],
      ['impersonate-uid', user['as-uid']],
      ['impersonate-group', user['as-groups']],
      ...extras.map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values]),
    ].filter(([, value]) => value !== undefined),
  ) as OutgoingHttpHeaders;
}

async function sign({ server, cluster, user }: Access, timeout: number): Promise<SignedOptions> {
  // The library is slow to load, and audits of files never need it.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server,
      caFile: cluster['certificate-authority'],
      caData: cluster['certificate-authority-data'],
      tlsServerName: cluster['tls-server-name'],
      proxyUrl: cluster['proxy-url'],
      // The library refuses plain HTTP without this.
      skipTLSVerify: cluster['insecure-skip-tls-verify'] ?? server.startsWith('http:'),
    },
    {
      name: 'user',
      token: user.tokenFile ? (await readFile(user.tokenFile, 'utf8')).trim() : user.token,
      username: user.username,
      password: user.password,
      certFile: user['client-certificate'],
      certData: user['client-certificate-data'],
      keyFile: user['client-key'],
      keyData: user['client-key-data'],
      authProvider: user['auth-provider'],
    },
  );
  const options = { headers: impersonationHeaders(user), timeout };
  await config.applyToHTTPSOptions(options);
  return options as SignedOptions;
}

/** One cluster's credentials, kept fresh. Files are read again for each request. */
export class Credentials {
  private signing?: Promise<SignedOptions>;
  private pluginRun?: PluginRun;

  constructor(
    public access: Access,
    private readonly reload: () => Access,
    private readonly timings: Timings,
  ) {}

  /** Requests that start together share one answer, so one login runs at a time. */
  requestOptions(signal: AbortSignal): Promise<SignedOptions> {
    this.signing ??= this.currentUser(signal)
      .then((user) => sign({ ...this.access, user }, this.timings.response))
      .catch((error: unknown) => {
        const message = `No credentials for ${this.access.server}. ${messageOf(error)}`;
        throw new ReadFailure('credentials', message);
      })
      .finally(() => (this.signing = undefined));
    return this.signing;
  }

  /** After a 401. Someone may have logged in again since, which rewrites the kubeconfig. */
  refresh(): void {
    const run = this.pluginRun;
    if (run) run.validUntil = Math.min(run.validUntil, run.finishedAt + this.timings.longestRetry);
    try {
      const reloaded = this.reload();
      if (reloaded.server === this.access.server) this.access = reloaded;
    } catch (error) {
      // The kubeconfig may be half written. The 401 is what the user needs to hear about.
      if (!isUserError(error)) throw error;
    }
  }

  private async currentUser(signal: AbortSignal): Promise<UserEntry> {
    const { user, cluster } = this.access;
    if (!user.exec || user.token || user.tokenFile) return user;

    if (!this.pluginRun || Date.now() >= this.pluginRun.validUntil) {
      const timeout = this.timings.execPlugin;
      const outcome = runExecPlugin(user.exec, cluster, { timeout, signal });
      const validUntil = await outcome.then(
        ({ expirationTimestamp }) => Date.parse(expirationTimestamp ?? '') || Infinity,
        // A failure is remembered too, or each retrying watch would open another login window.
        () => (signal.aborted ? 0 : Date.now() + this.timings.longestRetry),
      );
      this.pluginRun = { outcome, validUntil, finishedAt: Date.now() };
    }

    const { token, clientCertificateData: cert, clientKeyData: key } = await this.pluginRun.outcome;
    return {
      ...user,
      ...(token && { token }),
      ...(cert && key && { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) }),
    };
  }
}
