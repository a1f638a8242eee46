// Which findings have one cause.
import {
  backendOfCallee,
  isWebhook,
  remoteCallees,
  type Remote,
} from '@/lib/analysis/calls/callee';
import { rejectionsOf, type Rejection } from '@/lib/analysis/calls/rejections';
import { failingShare } from '@/lib/analysis/calls/state';
import { isAmong } from '@/lib/analysis/checks/observed/failures';
import { hasFault } from '@/lib/analysis/health/backend';
import { createsPodsOf, workloadsBehind } from '@/lib/analysis/health/workloads';
import { fieldManagersOf } from '@/lib/analysis/ownership/field-managers';
import type { Finding } from '@/lib/analysis/report/findings';
import { sortBy, uniqueBy, type NonEmpty } from '@/lib/base/collections';
import { derived } from '@/lib/base/derived';
import { MINUTE_MS } from '@/lib/base/time';
import { configurationFor } from '@/lib/model/snapshot/lookup';
import { objectKey } from '@/lib/model/snapshot/objects';
import { backendName, type Backend, type Snapshot } from '@/lib/model/snapshot/snapshot';

/** A write to webhook configurations that may have broken several backends at once. */
export interface SharedChange {
  readonly field: string;
  readonly manager: string;
  readonly at: number;
}

export interface Member {
  readonly finding: Finding;
  /** For a lock-out of two webhooks, only the one that fails. */
  readonly callees: readonly Remote[];
  readonly backends: readonly Backend[];
  readonly change?: SharedChange;
}

/** The faults that a write to the configuration alone can cause, by check or by cause. */
const FIELD_AT_FAULT: Readonly<Record<string, string | undefined>> = {
  'ca-bundle-unusable': 'caBundle',
  'unknown-authority': 'caBundle',
  'service-port-mismatch': 'service',
  'service-missing': 'service',
  'path-not-found': 'service',
};

/** A write from longer before the first failure is not taken for its cause. */
const SHORTLY_BEFORE_MS = 10 * MINUTE_MS;

const calleesAmong = derived((snapshot: Snapshot, subjects: Finding['subjects']) =>
  remoteCallees(snapshot).filter((callee) => isAmong(subjects, callee)),
);

/** Whoever empties a field no longer owns it, so the latest write is all there is to go by. */
function changeBehind(
  snapshot: Snapshot,
  { check, cause = '', failures, since, beganUnseen }: Finding,
  callees: readonly Remote[],
): SharedChange | undefined {
  const field = FIELD_AT_FAULT[check] ?? FIELD_AT_FAULT[cause];
  if (!field) return undefined;
  const writes = callees
    .filter(isWebhook)
    .flatMap((webhook) => fieldManagersOf(configurationFor(snapshot, webhook)));
  const { name: manager = '', time = '' } = sortBy(writes, (each) => each.time ?? '').at(-1) ?? {};
  const seenAt = Date.parse((!beganUnseen && since) || '');
  const began = seenAt || Date.parse(failures?.first ?? snapshot.cluster.observedAt);
  const at = Date.parse(time);
  if (Math.abs(began - at) < SHORTLY_BEFORE_MS) return { field, manager, at };
  // Only a write makes a caBundle unusable, and one that just removes it leaves no trace.
  if (check !== 'ca-bundle-unusable') return undefined;
  return seenAt ? { field, manager: '', at: seenAt } : { field, manager, at };
}

function isSameChange(a?: SharedChange, b?: SharedChange): boolean {
  if (!a || !b) return false;
  return a.field === b.field && a.manager === b.manager && Math.abs(a.at - b.at) <= MINUTE_MS;
}

function memberOf(snapshot: Snapshot, finding: Finding): Member {
  const all = calleesAmong(snapshot, finding.subjects);
  const failing = all.filter((callee) => failingShare(snapshot, callee));
  const callees = failing.length > 0 ? failing : all;
  const backends = uniqueBy(callees.map(backendOfCallee), backendName);
  return { finding, callees, backends, change: changeBehind(snapshot, finding, callees) };
}

/** Members with a key in common have one cause. One program may be behind several Services. */
function keysOf(snapshot: Snapshot, { backends }: Member): string[] {
  return [
    ...backends.map(backendName),
    ...backends.flatMap((backend) => workloadsBehind(snapshot, backend)).map(objectKey),
  ];
}

/** The refusals of the pods that a member's backends lack. */
function refusalsOfPods(snapshot: Snapshot, { backends }: Member): Rejection[] {
  const workloads = backends
    .filter((backend) => hasFault(snapshot, backend, 'service-without-endpoints'))
    .flatMap((backend) => workloadsBehind(snapshot, backend));
  return (workloads.length > 0 ? rejectionsOf(snapshot) : []).filter(
    ({ about, progress }) =>
      progress.state !== 'recovered' && workloads.some((each) => createsPodsOf(each, about)),
  );
}

function isToBlame({ subjects, failures, denials }: Finding, { about, error }: Rejection): boolean {
  const isNamed = subjects.some(({ name, webhook }) =>
    error.webhook ? webhook === error.webhook : name === error.policy,
  );
  const { blocked = [] } = failures ?? denials ?? {};
  return (
    isNamed ||
    blocked.some((each) => each.namespace === about.namespace && each.name === about.name)
  );
}

/** Within a group, what is seen to do the most harm leads. A lock-out only says why it lasts. */
function weightOf({ finding: { severity, impact, resources, failures }, callees }: Member): number {
  return (
    16 * Number(severity === 'critical') +
    8 * Number(impact !== undefined) +
    4 * Number(callees.some(isWebhook)) +
    2 * Number(resources.includes('pods')) +
    Number(failures !== undefined)
  );
}

/** Each group has its root cause first. The worst group comes first. */
export function groupByCause(snapshot: Snapshot, findings: readonly Finding[]): NonEmpty<Member>[] {
  const members = findings
    .map((finding) => memberOf(snapshot, finding))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const keys = new Map(members.map((member) => [member, keysOf(snapshot, member)]));
  const areAlike = (a: Member, b: Member): boolean =>
    isSameChange(a.change, b.change) ||
    Boolean(keys.get(a)?.some((key) => keys.get(b)?.includes(key)));
  const blockers = new Map(
    members.map((member) => {
      const refusals = refusalsOfPods(snapshot, member);
      const blocks = (other: Member): boolean =>
        refusals.some((each) => isToBlame(other.finding, each)) && !areAlike(member, other);
      return [member, members.filter(blocks)];
    }),
  );
  const isBlockedBy = (a: Member, b: Member): boolean => blockers.get(a)?.includes(b) ?? false;

  const left = new Set(members);
  return members.flatMap((first) => {
    if (!left.delete(first)) return [];
    const group: NonEmpty<Member> = [first];
    for (const member of group) {
      for (const other of left) {
        if (areAlike(member, other) || isBlockedBy(member, other) || isBlockedBy(other, member)) {
          left.delete(other);
          group.push(other);
        }
      }
    }
    const isVictim = (member: Member): number => Number(blockers.get(member)?.length !== 0);
    return [group.sort((a, b) => isVictim(a) - isVictim(b) || weightOf(b) - weightOf(a))];
  });
}
