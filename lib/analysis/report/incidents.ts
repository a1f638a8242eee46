// One cause is one incident, however many checks notice it.
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type { Blocked, ObservedFailures } from '@/lib/analysis/checks/check';
import { failuresAbout } from '@/lib/analysis/checks/observed/failures';
import { IMPACTS, type Impact } from '@/lib/analysis/outcome/impact';
import { applicationOf } from '@/lib/analysis/calls/application';
import { sortBy, sumOf, unique, type NonEmpty } from '@/lib/base/collections';
import { memoize } from '@/lib/base/memoize';
import { timeText } from '@/lib/base/time';
import { links } from '@/lib/model/links/links';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';
import { linkTo, onsetOfFailures, type Analysis, type Onset } from './analysis';
import { auditOf, type Finding } from './findings';
import { groupByCause, type Member } from './incidents/group';
import { causeLabelOf, effectOf, titleOf, type Effect } from './incidents/wording';

export interface Incident extends Effect, Pick<Finding, 'team' | 'contact' | 'beganUnseen'> {
  /** Names the root cause, and stays the same while it lasts. A later outage there has it again. */
  readonly id: string;
  readonly severity: 'critical' | 'warning';
  /** Such as "kueue is down". */
  readonly title: string;
  /** The ids of its findings, the cause first. `check` and `message` are that one's. */
  readonly findings: readonly string[];
  readonly check: string;
  readonly message: string;
  /** A few words, such as "OOMKilled". */
  readonly cause: string;
  readonly impact?: Impact;
  /** How many workloads and other objects are seen to be blocked. */
  readonly blocked: number;
  readonly counts?: ObservedFailures['counts'];
  readonly since?: string;
  readonly application?: string;
  /** Each of its findings has been accepted, so no alert fires. */
  readonly accepted?: true;
  readonly link: string;
}

/** An accepted outage stays off the first screen until it refuses requests. */
function makesIncident({ severity, accepted, impact, failures, isNearTimeout }: Finding): boolean {
  if (severity === 'info' || (accepted && severity !== 'critical')) return false;
  return Boolean(impact ?? failures ?? isNearTimeout);
}

/** A lock-out is critical only while its webhook is down, and so belongs to that outage. */
function belongsToOne(finding: Finding): boolean {
  return (
    makesIncident(finding) || (finding.severity === 'critical' && !finding.isSeverityConfigured)
  );
}

function idOf(members: NonEmpty<Member>): string {
  const [{ finding, backends, change }] = members;
  const changed = members.filter((each) => each.change).flatMap((each) => each.backends);
  if (change && unique(changed.map(backendKey)).length > 1) {
    return `change:${change.field}:${timeText(change.at).slice(0, 16)}`;
  }
  const [backend, other] = backends;
  return backend && !other && !finding.denials ? backendKey(backend) : finding.id;
}

/** The failures of all these findings, each counted once. */
export function failuresOf(
  snapshot: Snapshot,
  findings: readonly Finding[],
): ObservedFailures | undefined {
  return failuresAbout(
    snapshot,
    findings.flatMap(({ subjects }) => subjects),
  );
}

export function findingsOf(analysis: Analysis, { findings: ids }: Incident): Finding[] {
  const { findings } = auditOf(analysis);
  return ids.flatMap((id) => findings.find((finding) => finding.id === id) ?? []);
}

/** Not the `since` of a finding that has failures: it may be a standing warning that explains them. */
function startOf(
  snapshot: Snapshot,
  findings: readonly Finding[],
  ongoing?: Onset,
): Onset | undefined {
  const starts = findings.flatMap(
    ({ since, beganUnseen, failures, denials, impact }): Onset | [] => {
      const seen = failures ?? denials;
      if (seen) return onsetOfFailures(snapshot, seen);
      return since && impact && !ongoing ? { from: since, beganUnseen } : [];
    },
  );
  return sortBy([...starts, ...(ongoing ? [ongoing] : [])], ({ from }) => from)[0];
}

function incidentOf(analysis: Analysis, members: NonEmpty<Member>, taken: Set<string>): Incident {
  const { snapshot } = analysis;
  const [{ finding: lead, backends }] = members;
  const findings = members.map(({ finding }) => finding);
  const ids = findings.map(({ id }) => id);
  const impact = IMPACTS.find((each) => findings.some((finding) => finding.impact === each));
  const failures = failuresOf(snapshot, findings);
  const blocked: Blocked[] = [failures, ...findings.map(({ denials }) => denials)].flatMap(
    (each) => each ?? [],
  );
  const ongoing = analysis.ongoing?.(ids);
  const wanted = ongoing?.id ?? idOf(members);
  // After a split, both parts may claim the id that they had.
  const id = taken.has(wanted) ? lead.id : wanted;
  taken.add(id);
  const start = startOf(snapshot, findings, ongoing);
  return {
    id,
    severity: findings.some(({ severity }) => severity === 'critical') ? 'critical' : 'warning',
    title: titleOf(snapshot, members),
    findings: ids,
    check: lead.check,
    message: lead.message,
    cause: causeLabelOf(lead),
    impact,
    ...effectOf(snapshot, members, impact),
    blocked: sumOf(blocked, (each) => each.blocked.length + each.omitted),
    counts: failures?.counts,
    since: start?.from,
    beganUnseen: start?.beganUnseen,
    application: backends[0] && applicationOf(snapshot, backends[0]).id,
    team: lead.team,
    contact: lead.contact,
    accepted: findings.every(({ accepted }) => accepted) || undefined,
    link: linkTo(analysis, links.incident(id)),
  };
}

/** Worst first. */
export const incidentsOf = memoize((analysis: Analysis): readonly Incident[] => {
  const findings = auditOf(analysis).findings.filter(belongsToOne);
  const taken = new Set<string>();
  return groupByCause(analysis.snapshot, findings).map((members) =>
    incidentOf(analysis, members, taken),
  );
});
