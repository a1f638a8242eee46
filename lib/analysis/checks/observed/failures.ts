// Turns the failures of callees into what a finding holds.
import { backendKey } from '@/lib/analysis/checks/backends/outage';
import type {
  CheckContext,
  Evidence,
  ObservedFailures,
  Subject,
  Topic,
} from '@/lib/analysis/checks/check';
import { aboutCrds, aboutWebhooks, isAbout } from '@/lib/analysis/checks/subjects';
import { callFailuresOf, type CallFailure } from '@/lib/analysis/evidence/call-failures';
import {
  backendOfCallee,
  isWebhook,
  nameOfCallee,
  type Callee,
} from '@/lib/analysis/evidence/callee';
import { calleeNames } from '@/lib/analysis/evidence/callee-names';
import { showEndpoints } from '@/lib/analysis/fixes/diagnostics';
import { groupBy, sumOf, unique, uniqueBy, type NonEmpty } from '@/lib/base/collections';
import { count, listOf } from '@/lib/base/words';
import type { Snapshot } from '@/lib/model/snapshot/snapshot';

const MAX_BLOCKED = 20;

/** These lie between the API server and every backend, so all that they break share a finding. */
function sharedPathOf({ reports: [report] }: CallFailure): string | undefined {
  if (report?.detail === 'tunnel-down') return 'tunnel';
  return report?.cause === 'proxy-intercepted' ? 'proxy' : undefined;
}

function rootCauseOf(failure: CallFailure): string {
  const { callee, isAmbiguous } = failure;
  if (isAmbiguous && isWebhook(callee)) return `namesakes:${callee.webhook}`;
  return sharedPathOf(failure) ?? backendKey(backendOfCallee(callee));
}

/** By root cause. Within each, those that still fail come first, and then the latest. */
export function groupFailures(
  snapshot: Snapshot,
  applies: (failure: CallFailure) => boolean,
): Map<string, NonEmpty<CallFailure>> {
  const failures = [...callFailuresOf(snapshot).values()]
    .filter(applies)
    .sort(
      (a, b) =>
        Number(!!a.easedBy) - Number(!!b.easedBy) || Date.parse(b.last) - Date.parse(a.last),
    );
  return groupBy(failures, rootCauseOf);
}

export function aboutCallees(
  context: CheckContext,
  key: string,
  callees: readonly Callee[],
): Topic {
  const webhooks = aboutWebhooks(context, key, callees.filter(isWebhook));
  const crds = aboutCrds(
    context,
    key,
    callees.flatMap((callee) => (isWebhook(callee) ? [] : callee.name)),
  );
  const { service } = callees.map(backendOfCallee)[0] ?? {};
  return {
    key,
    subjects: [...webhooks.subjects, ...crds.subjects],
    resources: unique([...webhooks.resources, ...crds.resources]),
    diagnose: service
      ? showEndpoints(context.kubectl, service)
      : webhooks.diagnose || crds.diagnose,
  };
}

export function observedFailures(failures: NonEmpty<CallFailure>): ObservedFailures {
  const byTime = (a: string, b: string): number => Date.parse(a) - Date.parse(b);
  const reports = unique(failures.flatMap((failure) => failure.reports)).sort((a, b) =>
    byTime(b.last, a.last),
  );
  const blocked = uniqueBy(
    reports,
    ({ about }) => `${about.kind}/${about.namespace}/${about.name}`,
  );
  // Namesakes share their counters, which must not be added twice.
  const counted = uniqueBy(failures, ({ callee, isAmbiguous }) =>
    isAmbiguous ? nameOfCallee(callee) : callee,
  ).flatMap(({ counts }) => counts ?? []);
  return {
    first: failures.map(({ first }) => first).sort(byTime)[0] ?? '',
    last:
      failures
        .map(({ last }) => last)
        .sort(byTime)
        .at(-1) ?? '',
    counts: counted[0] && {
      calls: sumOf(counted, ({ calls }) => calls),
      failed: sumOf(counted, ({ failed }) => failed),
    },
    namespaces: unique(reports.flatMap(({ namespace }) => namespace ?? [])),
    resources: unique(reports.flatMap(({ resource }) => resource?.name ?? [])),
    blocked: blocked
      .slice(0, MAX_BLOCKED)
      .map(({ about, callees, reporter, quote, count, last }) => ({
        kind: about.kind ?? '',
        namespace: about.namespace,
        name: about.name ?? '',
        webhook: callees.find(isWebhook)?.webhook,
        reporter,
        quote,
        count,
        last,
      })),
    omitted: Math.max(0, blocked.length - MAX_BLOCKED),
  };
}

export function isAmong(subjects: readonly Subject[], callee: Callee): boolean {
  return subjects.some((subject) =>
    isWebhook(callee) ? isAbout(subject, callee) : !subject.webhook && subject.name === callee.name,
  );
}

/** Undefined if no call to any of these is seen to fail. */
export function failuresAbout(
  snapshot: Snapshot,
  subjects: readonly Subject[],
): ObservedFailures | undefined {
  const [first, ...others] = [...callFailuresOf(snapshot).values()].filter(({ callee }) =>
    isAmong(subjects, callee),
  );
  return first && observedFailures([first, ...others]);
}

export function describeCallees(failures: NonEmpty<CallFailure>): string {
  const [{ callee, isAmbiguous }] = failures;
  if (!isAmbiguous) return calleeNames(failures.map((each) => each.callee));
  const homes = failures.flatMap((each) =>
    isWebhook(each.callee) ? each.callee.configuration : [],
  );
  return `one of the webhooks called ${nameOfCallee(callee)} (in ${listOf(homes)})`;
}

export function describeCalls({ counts }: ObservedFailures): string | undefined {
  return counts && `${counts.failed} of ${count(counts.calls, 'call')} failed.`;
}

/** Nothing validates what an Event says it is about, and other text would read as Hookscope's own. */
const OBJECT_NAME = /^\w{1,63} [\w.:/-]+$/;

export function describeBlocked({ blocked, omitted }: ObservedFailures): string | undefined {
  const names = blocked
    .map(({ kind, namespace, name }) => `${kind} ${[namespace, name].filter(Boolean).join('/')}`)
    .map((name) => (OBJECT_NAME.test(name) ? name : 'an object with an invalid name'));
  const more = blocked.length + omitted - 2;
  if (names.length === 0) return undefined;
  return `Blocked: ${listOf(more > 1 ? [...names.slice(0, 2), `${more} more`] : names)}.`;
}

export function failureEvidence(failures: ObservedFailures): Evidence[] {
  const {
    blocked: [latest],
    counts,
    first,
    last,
  } = failures;
  return [
    { field: 'failed calls', value: `first at ${first}, last at ${last}` },
    {
      field: 'Events and conditions',
      value: latest ? `${latest.reporter || 'Its reporter'} wrote: "${latest.quote}"` : 'none',
    },
    {
      field: "the API server's counters",
      value: counts
        ? `${counts.failed} of ${counts.calls} calls failed`
        : 'too few failures, or not read',
    },
  ];
}

export const EASED: Readonly<Record<NonNullable<CallFailure['easedBy']>, string>> = {
  'webhook-changed': 'The webhook has changed since, so this may be over.',
  'backend-changed': 'Its backend has changed since, so this may be over.',
  'some-succeeded': 'Some calls have succeeded since, so this may be over.',
};
