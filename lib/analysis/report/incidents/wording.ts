// An incident's title names the thing, and its effect says what that does to requests.
import { isWebhook, nameOfCallee } from '@/lib/analysis/calls/callee';
import { failingShare } from '@/lib/analysis/calls/state';
import type { CheckFinding } from '@/lib/analysis/checks/check';
import { isAmong } from '@/lib/analysis/checks/observed/failures';
import { findCheck } from '@/lib/analysis/checks/registry';
import { describeEngine } from '@/lib/analysis/errors/denial';
import {
  affectedBy,
  describeAffected,
  describeResources,
  everydayFirst,
  inNamespaces,
  isNamespaced,
  namespaceCount,
  namespacesOfAny,
  type Affected,
} from '@/lib/analysis/outcome/affected';
import type { Impact } from '@/lib/analysis/outcome/impact';
import { applicationOf } from '@/lib/analysis/calls/application';
import { unique, type NonEmpty } from '@/lib/base/collections';
import { capitalize, count, listOf } from '@/lib/base/words';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import type { Member } from './group';

const CAUSE_LABELS: Readonly<Record<string, string | undefined>> = {
  'oom-killed': 'OOMKilled',
  'crash-loop': 'CrashLoopBackOff',
  'image-pull': 'ImagePullBackOff',
  'call-failed': 'Not known',
  denied: 'Denied by a webhook',
  'policy-denied': 'Denied by a policy',
  'policy-misconfigured': 'Policy cannot be evaluated',
  'dns-failed': 'DNS failed',
  'plain-http': 'No TLS',
  'tls-handshake-failed': 'TLS handshake failed',
  'unknown-authority': 'Wrong CA',
  'service-without-endpoints': 'No ready endpoints',
  'service-missing': 'Service missing',
  'service-port-mismatch': 'Wrong Service port',
};

/** A few words. */
export function causeLabelOf({
  check,
  cause,
  detail,
}: Pick<CheckFinding, 'check' | 'cause' | 'detail'>): string {
  const code = detail ?? cause;
  if (!code) return CAUSE_LABELS[check] ?? findCheck(check)?.flag ?? check;
  return CAUSE_LABELS[code] ?? capitalize(code.replaceAll('-', ' '));
}

function predicateOf(snapshot: Snapshot, { finding, callees }: Member): string {
  const { check, cause, impact, denials } = finding;
  if (check === 'writes-denied') {
    return `denies ${describeResources(denials?.resources ?? []) || 'writes'}`;
  }
  if (check === 'mutation-made-invalid') return 'makes pods invalid';
  if (check === 'policy-params-missing') return 'lacks its parameters';
  if (check === 'calls-slow') return 'is close to its timeout';
  if (cause === 'patch-failed') return 'returns a patch that does not apply';
  if (!impact && finding.failures) return 'was failing';
  const shares = callees.map((callee) => failingShare(snapshot, callee));
  return shares.includes('some') && !shares.includes('all') ? 'fails some calls' : 'is down';
}

export function titleOf(snapshot: Snapshot, members: NonEmpty<Member>): string {
  const [lead] = members;
  const { finding, backends, change } = lead;
  if (finding.detail === 'tunnel-down') return 'The tunnel to the nodes is down';
  if (finding.cause === 'proxy-intercepted') return 'A proxy intercepts calls to webhooks';
  const namesOf = (each: Member): string[] =>
    each.backends.map((backend) => applicationOf(snapshot, backend).name);
  const changed = unique(members.filter((each) => each.change).flatMap(namesOf));
  if (change && changed.length > 1) {
    return `One change to ${change.field} took down ${listOf(changed, 3)}`;
  }
  if (finding.denials?.engine) {
    return `${capitalize(describeEngine(finding.denials.engine))} ${predicateOf(snapshot, lead)}`;
  }
  const names = backends.length > 0 ? namesOf(lead) : [`Policy ${finding.subjects[0]?.name}`];
  const subject = unique(names).length > 1 ? `One of ${listOf(names, 3)}` : names[0];
  return `${subject} ${predicateOf(snapshot, lead)}`;
}

export interface Effect extends Pick<Affected, 'resources' | 'namespaces'> {
  readonly effect: string;
}

/** A working guard refuses only what breaks its rules, so only what was seen to be refused counts. */
function effectOfDenials({
  resources,
  namespaces,
  blocked,
  omitted,
}: NonNullable<CheckFinding['denials']>): Effect {
  const stuck = blocked.filter(({ kind }) => kind === 'Namespace').map(({ name }) => name);
  const empty = blocked.filter(({ pods }) => pods?.ready === 0).length;
  const where = inNamespaces(namespaces.toSorted());
  const effect =
    empty > 0
      ? `${count(empty, 'workload has', 'workloads have')} no running pods${where}`
      : `${count(blocked.length + omitted, 'object is', 'objects are')} blocked${where}`;
  return {
    resources,
    namespaces: namespaces.toSorted(),
    effect: stuck.length > 0 && empty === 0 ? `Deletion is stuck${inNamespaces(stuck)}` : effect,
  };
}

function effectOfFailures(snapshot: Snapshot, members: NonEmpty<Member>, impact: Impact): Effect {
  const callees = members.flatMap((member) => member.callees);
  const seen = members.flatMap(({ finding }) => finding.failures ?? []);
  const affected = affectedBy(snapshot, unique(callees.filter(isWebhook)), impact);
  const converted = callees.flatMap((callee) => (isWebhook(callee) ? [] : callee.name));
  const everywhere = converted.some((name) => isNamespaced(snapshot, name))
    ? namespacesOfAny(snapshot, [{ namespaceSelector: {} }])
    : [];
  const tried = seen.flatMap(({ namespaces }) => namespaces);
  const reach = {
    resources: everydayFirst([
      ...affected.resources,
      ...converted,
      ...seen.flatMap((each) => each.resources),
    ]),
    namespaces: unique([...affected.namespaces, ...everywhere, ...tried]).sort(),
  };

  const stuck = seen.flatMap(({ blocked }) => blocked).filter(({ kind }) => kind === 'Namespace');
  if (stuck.length > 0 && !affected.stopsPods) {
    return { ...reach, effect: `Deletion is stuck${inNamespaces(stuck.map(({ name }) => name))}` };
  }
  if (affected.resources.length > 0) {
    return { ...reach, effect: describeAffected(affected, impact) };
  }
  if (converted.length > 0) {
    const effect = `Requests for ${describeResources(converted)} fail where they need conversion`;
    return { ...reach, effect };
  }
  // Where it is not known which webhook fails, only the Events tell what is affected.
  const stopsPods = seen[0]?.resources[0] === 'pods';
  const effect = describeAffected({ ...reach, where: { names: tried }, stopsPods }, impact);
  return { ...reach, effect };
}

function effectOfPolicy(snapshot: Snapshot, finding: CheckFinding, impact: Impact): Effect {
  const resources = everydayFirst(finding.resources);
  const policies = snapshot.policies.filter((policy) => isAmong(finding.subjects, policy));
  const hasNamespaces = resources.some((name) => isNamespaced(snapshot, name));
  const namespaces = hasNamespaces ? namespacesOfAny(snapshot, policies) : [];
  const where = hasNamespaces ? { names: namespaces, total: namespaceCount(snapshot) } : undefined;
  const affected = { resources, namespaces, where, stopsPods: resources[0] === 'pods' };
  return { resources, namespaces, effect: describeAffected(affected, impact) };
}

export function effectOf(snapshot: Snapshot, members: NonEmpty<Member>, impact?: Impact): Effect {
  const [{ finding, callees }] = members;
  if (finding.denials) return effectOfDenials(finding.denials);
  if (impact && callees.length === 0) return effectOfPolicy(snapshot, finding, impact);
  if (impact) return effectOfFailures(snapshot, members, impact);
  const calls = `Calls to ${listOf(callees.map(nameOfCallee), 3)}`;
  return {
    resources: everydayFirst(finding.resources),
    namespaces: finding.failures?.namespaces ?? [],
    effect: `${calls} ${finding.failures ? 'were failing' : 'are slow'}`,
  };
}
