// The commands that take a version out of a CRD. Each patch tests what it relies on, so it fails if the CRD has changed.
import { backupName, saveOutput } from '@/lib/analysis/fixes/backups';
import { configurationArgument, patchSpec } from '@/lib/analysis/fixes/commands';
import type { FixContext } from '@/lib/analysis/fixes/fix';
import { commandLine, type Kubectl } from '@/lib/analysis/fixes/kubectl';
import { policyKind, type Policy, type Rule } from '@/lib/model/snapshot/snapshot';
import type { MissingRules, Move } from './named-only';

export interface StepCommand {
  readonly run: string;
  readonly undo?: string;
}

export function addRules(kubectl: Kubectl, { owner, list, added }: MissingRules): StepCommand {
  const { subject, binding, criteria } = owner;
  const before = criteria[list] ?? [];
  const after = [...before, ...added];
  if ('webhook' in subject) {
    const target = configurationArgument(subject.type, subject.configuration);
    const setTo = (rules: readonly Rule[]): string => {
      const patch = { webhooks: [{ name: subject.webhook, rules }] };
      return kubectl('patch', target, '-p', JSON.stringify(patch));
    };
    return { run: setTo(after), undo: setTo(before) };
  }
  const kind = policyKind(subject.type);
  const target = binding
    ? { kind: `${kind}Binding` as const, name: binding.name }
    : { kind, name: subject.name };
  const setTo = (rules: readonly Rule[]): object => ({
    [binding ? 'matchResources' : 'matchConstraints']: {
      [list === 'rules' ? 'resourceRules' : 'excludeResourceRules']: rules,
    },
  });
  const { run, undo } = patchSpec(kubectl, target, setTo(after), setTo(before));
  return { run, undo };
}

export function moveParams(kubectl: Kubectl, { type, name }: Policy, move: Move): StepCommand {
  const setTo = (version: string): object => ({
    paramKind: { apiVersion: `${move.api.group}/${version}` },
  });
  const { run, undo } = patchSpec(
    kubectl,
    { kind: policyKind(type), name },
    setTo(move.successor),
    setTo(move.version),
  );
  return { run, undo };
}

/** Operations of a JSON patch on one of the CRD's versions. */
function onVersion(
  { api }: Move,
  name: string,
  ...changes: [op: string, field: string, value?: unknown][]
): object[] {
  const path = `/spec/versions/${api.versions.findIndex((each) => each.name === name)}`;
  return [
    { op: 'test', path: `${path}/name`, value: name },
    ...changes.map(([op, field, value]) => ({
      op,
      path: field ? `${path}/${field}` : path,
      value,
    })),
  ];
}

function patchCrd(
  kubectl: Kubectl,
  { api }: Move,
  operations: readonly object[],
  ...flags: string[]
): string {
  const patch = JSON.stringify(operations);
  return kubectl('patch', `crd/${api.name}`, ...flags, '--type=json', '-p', patch);
}

export function stopServing(kubectl: Kubectl, move: Move): StepCommand {
  const setTo = (served: boolean): string =>
    patchCrd(kubectl, move, onVersion(move, move.version, ['replace', 'served', served]));
  return { run: setTo(false), undo: setTo(true) };
}

export function moveStorage(kubectl: Kubectl, move: Move): StepCommand {
  const swap = (from: string, to: string): string =>
    patchCrd(kubectl, move, [
      ...onVersion(move, from, ['replace', 'storage', false]),
      ...onVersion(move, to, ['replace', 'storage', true]),
    ]);
  return {
    run: `${swap(move.version, move.successor)} &&\nsleep 5`,
    undo: swap(move.successor, move.version),
  };
}

export function awaitMigration(kubectl: Kubectl, { api }: Move): StepCommand {
  const condition = '--for=condition=StorageMigrating=false';
  return { run: kubectl('wait', `crd/${api.name}`, condition, '--timeout=1h') };
}

/** Named with its version, so that these requests never go through the one that is to go. */
function objectsOf({ api, successor }: Move): string {
  return `${api.plural}.${successor}.${api.group}`;
}

function listObjects(kubectl: Kubectl, move: Move, ...flags: string[]): string {
  const scope = move.api.namespaced ? ['--all-namespaces'] : [];
  return kubectl('get', objectsOf(move), ...scope, ...flags);
}

/** One command, so that the list cannot be trimmed unless every object has been rewritten. */
export function rewriteThenTrim(kubectl: Kubectl, move: Move, storage: string): StepCommand {
  const namespace = move.api.namespaced ? ' --namespace={.metadata.namespace}' : '';
  const output = `jsonpath={range .items[*]}{.metadata.name}${namespace}{"\\n"}{end}`;
  const names = listObjects(kubectl, move, '-o', output);
  const rewrite = kubectl('patch', objectsOf(move), '--type=merge', '-p', '{}');
  const trim = [
    ...onVersion(move, storage, ['test', 'storage', true]),
    { op: 'replace', path: '/status/storedVersions', value: [storage] },
  ];
  return {
    run: [
      `objects=$(${names})`,
      `printf %s "$objects" | xargs -r -L1 ${rewrite}`,
      patchCrd(kubectl, move, trim, '--subresource=status'),
    ].join(' &&\n'),
  };
}

/** `output` is a jq filter on the metadata of each object whose managedFields name the version. */
function withOldManagedFields(kubectl: Kubectl, move: Move, output: string): string {
  const { api, version, successor } = move;
  const filter = `.items[].metadata | select(any(.managedFields[]?; .apiVersion == $old)) | ${output}`;
  const [from, to] = [`${api.group}/${version}`, `${api.group}/${successor}`];
  const jq = commandLine('jq', '-r', '--arg', 'old', from, '--arg', 'new', to, filter);
  const list = listObjects(kubectl, move, '--show-managed-fields', '-o', 'json');
  return `${list} |\n${jq}`;
}

export function findManagedFields(kubectl: Kubectl, move: Move): StepCommand {
  return { run: withOldManagedFields(kubectl, move, '[.namespace // empty, .name] | join("/")') };
}

/** Relabels the entries. Deleting them would make the next apply conflict with every field. */
export function moveManagedFields(kubectl: Kubectl, move: Move): StepCommand {
  const paths =
    '.managedFields | to_entries[] | select(.value.apiVersion == $old) | "/metadata/managedFields/\\(.key)/apiVersion"';
  const patch = `[${paths} | {op: "test", path: ., value: $old}, {op: "replace", path: ., value: $new}]`;
  const namespace = move.api.namespaced ? '"--namespace=\\(.namespace)", ' : '';
  const words = `[.name, ${namespace}"-p", (${patch} | tojson)] | @sh`;
  const patchEach = kubectl('patch', objectsOf(move), '--type=json');
  return { run: `${withOldManagedFields(kubectl, move, words)} |\nxargs -r -L1 ${patchEach}` };
}

export function findRequests(kubectl: Kubectl, { api, version }: Move): StepCommand {
  const resource = `r=group="${api.group}",resource="${api.plural}",`;
  const test = '/^apiserver_(request_total|longrunning_requests)/ && index($0, r) && index($0, v)';
  const awk = commandLine('awk', '-v', resource, '-v', `v=,version="${version}"`, test);
  return { run: `${kubectl('get', '--raw', '/metrics')} |\n${awk}` };
}

export function removeVersion({ snapshot, kubectl }: FixContext, move: Move): StepCommand {
  const target = `crd/${move.api.name}`;
  const file = backupName(snapshot, `${move.api.name}-${move.version}.json`);
  const [save = '', keep = ''] = saveOutput(kubectl('get', target, '-o', 'json'), file);
  const removal = onVersion(move, move.version, ['test', 'served', false], ['remove', '']);
  const restore =
    '[.spec.versions | to_entries[] | select(.value.name == $old) | {op: "add", path: "/spec/versions/\\(.key)", value}]';
  const jq = commandLine('jq', '-c', '--arg', 'old', move.version, restore, file);
  return {
    // A second run fails at the patch, and so cannot replace the backup.
    run: [save, patchCrd(kubectl, move, removal), keep].join(' &&\n'),
    undo: `${kubectl('patch', target, '--type=json', '-p')} "$(${jq})"`,
  };
}
