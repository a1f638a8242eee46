/** The cluster that copied commands are aimed at. */
export interface KubectlTarget {
  readonly context: string;
  readonly kubeconfig?: string;
}

/** Builds a command line for a POSIX shell. */
export type Kubectl = (...args: readonly string[]) => string;

export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function commandLine(...words: readonly string[]): string {
  return words.map(shellQuote).join(' ');
}

/**
 * For a reader whose kubeconfig is not ours. No such context exists, so the command fails until it
 * is filled in, and cannot fall on whichever cluster is current.
 */
export const PLACEHOLDER_TARGET: KubectlTarget = { context: '<YOUR-CONTEXT>' };

export function kubectlFor({ context, kubeconfig }: KubectlTarget): Kubectl {
  const cluster = [...(kubeconfig ? ['--kubeconfig', kubeconfig] : []), '--context', context];
  const start = commandLine('kubectl', ...cluster);
  return (...args) => [start, ...args.map(shellQuote)].join(' ');
}
