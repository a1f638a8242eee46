// One row of the applications table. An application and each of its guards have the same columns.
import { countersOfGuard, policyGuards } from '@/lib/analysis/admission/guards';
import {
  backendOfCallee,
  countedAs,
  failsOpen,
  guardsOfCallee,
  isPolicy,
  isRemote,
  isWebhook,
  type Callee,
} from '@/lib/analysis/calls/callee';
import { failingShare } from '@/lib/analysis/calls/state';
import { worstOf, type Severity } from '@/lib/analysis/checks/severity';
import { healthOf } from '@/lib/analysis/health/backend';
import { namespaceCount, namespacesOfAny } from '@/lib/analysis/outcome/affected';
import { enforcementNow } from '@/lib/analysis/outcome/misconfigured-policies';
import type { Analysis } from '@/lib/analysis/report/analysis';
import type { Finding } from '@/lib/analysis/report/findings';
import { causeLabelOf } from '@/lib/analysis/report/incidents/wording';
import { unique, uniqueBy } from '@/lib/base/collections';
import { capitalize } from '@/lib/base/words';
import { links } from '@/lib/model/links/links';
import { describeEnforcement } from '@/lib/model/snapshot/enforcement';
import {
  backendName,
  configurationKind,
  type Policy,
  type Snapshot,
} from '@/lib/model/snapshot/snapshot';
import { denialJumpOf, describeDenialJump } from '@/lib/questions/traffic/denial-jump';
import type { Figures } from '@/lib/questions/traffic/measures';
import { figuresFor, trafficOf, type Counted } from '@/lib/questions/traffic/traffic';
import { findingsOnObject } from './findings';
import { describeGuarded, reachesNamespaces } from './guarded';
import { findingsOnPolicy, knowsBindings } from './policies';
import { harmPlotOf, type HarmPlot } from './traffic-plots';

/** Worst first. `quiet`: nothing is wrong, and nothing is known to work. */
export const STATUS_TONES = ['critical', 'warning', 'good', 'quiet'] as const;

export interface Status {
  readonly tone: (typeof STATUS_TONES)[number];
  readonly label: string;
}

export interface GuardRow {
  readonly name: string;
  readonly href: string;
  /** Such as "Mutating". Unset for an application. */
  readonly kind?: string;
  readonly status: Status;
  readonly guards: string;
  /** A number, "all", or nothing where it does not apply or is not known. */
  readonly namespaces?: string;
  readonly whenFailing: string;
  readonly pods?: { readonly ready: number; readonly total: number };
  readonly figures: Figures | null;
  readonly plot?: HarmPlot;
  readonly findings: number;
  readonly severity?: Severity;
}

export function findingsOnCallee(analysis: Analysis, callee: Callee): Finding[] {
  if (isPolicy(callee)) return findingsOnPolicy(analysis, callee);
  return isWebhook(callee)
    ? findingsOnObject(
        analysis,
        configurationKind(callee.type),
        callee.configuration,
        callee.webhook,
      )
    : findingsOnObject(analysis, 'CustomResourceDefinition', callee.name);
}

function countersOf(callee: Callee): Counted[] {
  return isPolicy(callee)
    ? policyGuards(callee).flatMap((guard) => countersOfGuard(guard) ?? [])
    : [countedAs(callee)];
}

function statusOfPolicy(snapshot: Snapshot, policy: Policy): Status {
  if (!knowsBindings(snapshot, policy)) return { tone: 'quiet', label: 'Bindings not known' };
  const guards = policyGuards(policy);
  const guard = guards.find(({ enforces }) => enforces) ?? guards[0];
  return {
    tone: guard?.enforces ? 'good' : 'quiet',
    label: guard ? capitalize(describeEnforcement(enforcementNow(snapshot, guard))) : 'No binding',
  };
}

function statusOf(analysis: Analysis, callee: Callee): Status {
  const { snapshot } = analysis;
  const findings = findingsOnCallee(analysis, callee);
  const share = failingShare(snapshot, callee);
  if (share) {
    const cause = findings.find(({ impact }) => impact);
    const label = [share === 'all' ? 'Down' : 'Failing some calls', cause && causeLabelOf(cause)];
    return {
      tone: failsOpen(callee) ? 'warning' : 'critical',
      label: label.filter(Boolean).join(': '),
    };
  }
  const harm = findings.find(({ denials, impact }) => denials && impact);
  if (harm) {
    const label = harm.check === 'writes-denied' ? 'Denying a controller' : 'May make pods invalid';
    return { tone: harm.severity === 'critical' ? 'critical' : 'warning', label };
  }
  const [jump] = countersOf(callee).flatMap((each) => denialJumpOf(snapshot.traffic, each) ?? []);
  if (jump) return { tone: 'warning', label: describeDenialJump(jump) };
  if (isPolicy(callee)) return statusOfPolicy(snapshot, callee);
  if (findings.some(({ isNearTimeout }) => isNearTimeout)) {
    return { tone: 'warning', label: 'Slow' };
  }

  const { state, failedEarlier } = trafficOf(snapshot, callee).status;
  if (state === 'no-failures') {
    return { tone: 'good', label: failedEarlier ? 'Recovered' : 'Answering' };
  }
  if (state === 'not-called') return { tone: 'quiet', label: 'Not called' };
  if (state === 'unobserved') return { tone: 'quiet', label: 'Not observed' };
  return { tone: 'warning', label: 'Some calls failed' };
}

function describeNamespaces(snapshot: Snapshot, callees: readonly Callee[]): string | undefined {
  const total = namespaceCount(snapshot);
  const guards = callees
    .filter((each) => reachesNamespaces(snapshot, each))
    .flatMap((each) => ('rules' in each ? guardsOfCallee(each) : { namespaceSelector: {} }));
  if (!total || guards.length === 0) return undefined;
  const { length } = namespacesOfAny(snapshot, guards);
  return length === total ? 'all' : String(length);
}

function describeFailurePolicies(callees: readonly Callee[]): string {
  const open = callees.filter(failsOpen).length;
  if (open === 0) return 'Refuses';
  return open === callees.length ? 'Admits' : 'Some refuse';
}

export function podsOf(snapshot: Snapshot, callees: readonly Callee[]): GuardRow['pods'] {
  const health = uniqueBy(callees.filter(isRemote).map(backendOfCallee), backendName)
    .map((backend) => healthOf(snapshot, backend))
    .filter(({ isObservable }) => isObservable)
    .map(({ endpoints }) => ({
      ready: endpoints.filter(({ ready }) => ready).length,
      total: endpoints.length,
    }));
  // With several backends, the weakest decides.
  return health.sort((a, b) => a.ready - b.ready)[0];
}

export function rowFor(
  analysis: Analysis,
  callees: readonly Callee[],
): Omit<GuardRow, 'name' | 'href'> {
  const { snapshot } = analysis;
  const statuses = callees.map((callee) => statusOf(analysis, callee));
  const [status = { tone: 'quiet', label: '' }] = STATUS_TONES.flatMap((tone) =>
    statuses.filter((each) => each.tone === tone),
  );
  // The mean time is of webhooks alone: conversions are not timed, and a policy's passes are not counted.
  const webhooks = callees.filter(isWebhook).flatMap(countersOf);
  const counted = callees.flatMap(countersOf);
  const figures = figuresFor(snapshot, counted);
  const findings = unique(callees.flatMap((each) => findingsOnCallee(analysis, each))).filter(
    ({ accepted }) => !accepted,
  );
  // A guard's usual denials are no harm, and are not drawn in red.
  const isDenying = status.tone !== 'good' && figures?.failed === 0 && figures.failedOpen === 0;
  return {
    status,
    guards: describeGuarded(snapshot, callees),
    namespaces: describeNamespaces(snapshot, callees),
    whenFailing: describeFailurePolicies(callees),
    figures: figures && { ...figures, meanSeconds: figuresFor(snapshot, webhooks)?.meanSeconds },
    plot: harmPlotOf(snapshot.traffic, counted, isDenying ? 'denials' : 'failures'),
    findings: findings.length,
    severity: worstOf(findings.map(({ severity }) => severity)),
  };
}

export function guardRow(analysis: Analysis, callee: Callee): GuardRow {
  const row = rowFor(analysis, [callee]);
  if (isWebhook(callee)) {
    return {
      ...row,
      name: callee.webhook,
      href: links.webhook(callee),
      kind: capitalize(callee.type),
    };
  }
  return isPolicy(callee)
    ? { ...row, name: callee.name, href: links.policy(callee.name, callee.type), kind: 'Policy' }
    : { ...row, name: callee.name, href: links.resource(callee.name), kind: 'Conversion' };
}
