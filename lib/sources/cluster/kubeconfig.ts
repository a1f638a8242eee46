import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { loadAll, YAMLException } from 'js-yaml';
import * as z from 'zod';
import { indexBy, uniqueBy } from '@/lib/base/collections';
import { messageOf, UserError } from '@/lib/base/errors';

/** Go writes an unset field as null or as an empty string. */
function optional<T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> {
  return z.preprocess((value) => value || undefined, schema.optional()).optional();
}

const text = optional(z.string());
const flag = optional(z.boolean());

const clusterSchema = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: optional(z.array(z.object({ name: z.string(), extension: z.unknown() }))),
});

const execSchema = z.object({
  apiVersion: z.string(),
  command: z.string(),
  args: optional(z.array(z.string())),
  env: optional(z.array(z.object({ name: z.string(), value: z.string() }))),
  installHint: text,
  interactiveMode: text,
  provideClusterInfo: flag,
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': optional(z.array(z.string())),
  'as-user-extra': optional(z.record(z.string(), z.array(z.string()))),
  'auth-provider': optional(
    z.object({ name: z.string(), config: optional(z.record(z.string(), z.unknown())) }),
  ),
  exec: optional(execSchema),
});

const contextSchema = z.object({ cluster: text, user: text });

const fileSchema = z.object({
  'current-context': text,
  clusters: optional(z.array(z.object({ name: z.string(), cluster: optional(clusterSchema) }))),
  users: optional(z.array(z.object({ name: z.string(), user: optional(userSchema) }))),
  contexts: optional(z.array(z.object({ name: z.string(), context: optional(contextSchema) }))),
});

export type ClusterEntry = z.infer<typeof clusterSchema>;
export type UserEntry = z.infer<typeof userSchema>;
export type ExecEntry = z.infer<typeof execSchema>;
type KubeconfigFile = z.infer<typeof fileSchema>;

export interface Kubeconfig {
  /** Those that exist. */
  readonly files: readonly string[];
  readonly currentContext?: string;
  readonly clusters: ReadonlyMap<string, { readonly cluster?: ClusterEntry }>;
  readonly users: ReadonlyMap<string, { readonly user?: UserEntry }>;
  readonly contexts: ReadonlyMap<string, { readonly context?: z.infer<typeof contextSchema> }>;
}

/** Where kubectl looks when it is given no `--kubeconfig`. */
export function defaultKubeconfigPaths(): string[] {
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
}

function readYaml(path: string): unknown {
  try {
    return loadAll(readFileSync(path, 'utf8'))[0];
  } catch (error) {
    if (!(error instanceof YAMLException)) {
      throw new UserError(`Cannot read the kubeconfig ${path}: ${messageOf(error)}`);
    }
    // The parser's full message quotes the lines nearby, which may hold a token.
    const place = error.mark ? `${path}:${error.mark.line + 1}` : path;
    throw new UserError(`The kubeconfig ${place} is not valid YAML: ${error.reason}.`);
  }
}

/** Paths are relative to the file that holds them. */
function resolvePaths({ clusters, users }: KubeconfigFile, folder: string): void {
  for (const { cluster = {} } of clusters ?? []) {
    cluster['certificate-authority'] &&= resolve(folder, cluster['certificate-authority']);
  }
  for (const { user = {} } of users ?? []) {
    for (const field of ['tokenFile', 'client-certificate', 'client-key'] as const) {
      user[field] &&= resolve(folder, user[field]);
    }
    // A bare command is looked up on the PATH.
    if (user.exec && basename(user.exec.command) !== user.exec.command) {
      user.exec.command = resolve(folder, user.exec.command);
    }
  }
}

function readFile(path: string): KubeconfigFile {
  const { data, error } = fileSchema.safeParse(readYaml(path) ?? {});
  if (error) {
    const [problem] = error.issues.map(
      (issue) => `at ${issue.path.join('.') || 'the top level'}: ${issue.message}`,
    );
    throw new UserError(`The kubeconfig ${path} is malformed ${problem}.`);
  }
  resolvePaths(data, dirname(path));
  return data;
}

function firstByName<T extends { name: string }>(lists: (T[] | undefined)[]): Map<string, T> {
  const nameOf = ({ name }: T): string => name;
  const entries = lists.flatMap((list) => list ?? []);
  return indexBy(uniqueBy(entries, nameOf), nameOf);
}

/** Merges as kubectl does: missing files are skipped, and the first to set a name wins. */
export function loadKubeconfig(paths: readonly string[]): Kubeconfig {
  const files = paths.filter((path) => existsSync(path));
  const contents = files.map(readFile);
  return {
    files,
    currentContext: contents.map((file) => file['current-context']).find(Boolean),
    clusters: firstByName(contents.map((file) => file.clusters)),
    users: firstByName(contents.map((file) => file.users)),
    contexts: firstByName(contents.map((file) => file.contexts)),
  };
}
